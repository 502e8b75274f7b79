#include "spank-plugin/request.h"

#include <string.h>
#include <unistd.h>

#include "common/config.h"
#include "common/name_list.h"
#include "spank-plugin/job_env.h"

#define REQUESTED_MODE_VARIABLE "SLURM_MPI_PROFILE"

/* `sbatch --export=NONE` loses SPANK options on the way to the batch step, but keeps the job
 * control environment. So the request is stored there too, as "off" or as "on,OPTIONS". */
#define CONTROL_NAME "MPI_PROFILE"
#define CONTROL_VARIABLE "SLURM_SPANK_" CONTROL_NAME
#define CONTROL_ON "on,"
#define CONTROL_OFF "off"

enum option_id {
	OPTION_PROFILE,
	OPTION_NO_PROFILE,
	OPTION_OPTS
};

/* What the options have asked for, as Slurm has passed them to handle_option(). */
static struct request from_options;

/* The plugin's arguments in plugstack.conf. */
static int plugin_argc;
static char **plugin_argv;

const struct config *request_config(void)
{
	static struct config config;
	struct error_text ignored;

	if (!config.path[0])
		config_load(&config, NULL, plugin_argc, plugin_argv, &ignored);
	return &config;
}

static void add_requested_mode(struct request *request, enum requested_mode mode)
{
	if (mode > request->mode)
		request->mode = mode;
}

static int handle_option(int id, const char *value, int remote)
{
	struct error_text error;

	add_requested_mode(&from_options, id == OPTION_NO_PROFILE ? MODE_NO_PROFILE : MODE_PROFILE);
	if (id != OPTION_OPTS || job_options_parse(value ? value : "", request_config()->stall_s,
						   from_options.options, &error) == 0)
		return 0;
	slurm_error("mpi-profile: %s", error.text);
	/* In slurmstepd it is too late to refuse a bad option: that would fail the job. */
	return remote ? 0 : -1;
}

/* The flags take no optional argument: with one, sbatch would take --mpi=pmix for --mpi-profile. */
static struct spank_option options[] = {
	{"mpi-profile", NULL, "record where the job's MPI time goes; see mpi-profile(1)", 0,
	 OPTION_PROFILE, handle_option},
	{"no-mpi-profile", NULL, "do not profile MPI, whatever else asks for it", 0,
	 OPTION_NO_PROFILE, handle_option},
	{"mpi-profile-opts", "LIST", "as --mpi-profile, with options; see spank_mpi_profile(8)", 1,
	 OPTION_OPTS, handle_option},
};

void request_register_options(spank_t spank, int argc, char *argv[])
{
	plugin_argc = argc;
	plugin_argv = argv;
	for (size_t i = 0; i < sizeof(options) / sizeof(options[0]); i++)
		spank_option_register(spank, &options[i]);
}

/* As everywhere in Slurm, an option overrides a variable. */
static void apply_variable(struct request *request, const char *value)
{
	if (request->mode != MODE_NONE)
		return;
	if (name_list_has(NAMES_FOR_ON, value))
		request->mode = MODE_PROFILE;
	else if (name_list_has(NAMES_FOR_OFF, value))
		request->mode = MODE_NO_PROFILE;
}

bool request_wants_report(void)
{
	return from_options.mode == MODE_PROFILE && strstr(from_options.options, JOB_OPTION_REPORT);
}

struct request request_submit(spank_t spank)
{
	struct request request = from_options;
	char control[sizeof(CONTROL_ON) + JOB_OPTIONS_BYTES] = CONTROL_OFF;

	if (from_options.mode == MODE_PROFILE)
		snprintf(control, sizeof(control), CONTROL_ON "%s", from_options.options);
	if (from_options.mode != MODE_NONE)
		spank_job_control_setenv(spank, CONTROL_NAME, control, 1);
	request.from_allocator = from_options.mode == MODE_PROFILE;
	return request;
}

struct request request_of_step(spank_t spank)
{
	struct request request = from_options;
	const char *control = job_env_get(spank, CONTROL_VARIABLE);
	struct error_text ignored;

	if (control && strcmp(control, CONTROL_OFF) == 0)
		add_requested_mode(&request, MODE_NO_PROFILE);
	if (control && strncmp(control, CONTROL_ON, strlen(CONTROL_ON)) == 0) {
		add_requested_mode(&request, MODE_PROFILE);
		request.from_allocator = true;
		if (!request.options[0])
			job_options_parse(control + strlen(CONTROL_ON), 0, request.options,
					  &ignored);
	}
	apply_variable(&request, job_env_get(spank, REQUESTED_MODE_VARIABLE));
	return request;
}

void request_acknowledge(const struct request *request, const char *job_id)
{
	char remark[2 * JOB_OPTIONS_BYTES] = "";

	if (request->denied_options[0])
		snprintf(remark, sizeof(remark), "  (this site forbids %s)",
			 request->denied_options);
	dprintf(STDERR_FILENO, "mpi-profile: once the job has ended, run: mpi-profile show %s%s\n",
		job_id, remark);
}
