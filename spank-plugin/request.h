/* The user's request: whether to profile a job or step, and with which options. It comes from
 * --mpi-profile, --no-mpi-profile and --mpi-profile-opts on srun, sbatch or salloc, or else from
 * the variable SLURM_MPI_PROFILE. */
#pragma once

#include <slurm/spank.h>
#include <stdbool.h>

#include "common/config.h"
#include "common/job_options.h"

/* When options conflict, the higher value wins, so --no-mpi-profile overrides --mpi-profile. */
enum requested_mode {
	MODE_NONE, /* the user has said nothing, so the administrator's default applies */
	MODE_PROFILE,
	MODE_NO_PROFILE
};

/* What the user has asked for. Both lists of options are in the form of job_options_parse(), such
 * as "depth=4,trace", and are "" if there are none. */
struct request {
	enum requested_mode mode;
	char options[JOB_OPTIONS_BYTES];	/* the value of --mpi-profile-opts */
	char denied_options[JOB_OPTIONS_BYTES]; /* those taken out of `options` by DenyOptions */
	/* Set if sbatch or salloc asked for the profile. The batch step or salloc then tells the
	 * user how to see it, and srun's steps stay silent. */
	bool from_allocator;
};

/* Registers our three options with Slurm. Call it from slurm_spank_init(), with the plugin's
 * arguments. */
void request_register_options(spank_t spank, int argc, char *argv[]);

/* Returns as much of the config as can be read, which is loaded at the first call. */
const struct config *request_config(void);

/* In srun, sbatch or salloc, returns whether the options have `report` among them. */
bool request_wants_report(void);

/* In sbatch or salloc, returns the request that the options make; SLURM_MPI_PROFILE is not read.
 * Unless the mode is MODE_NONE, the request is also stored with spank_job_control_setenv(), so that
 * it reaches the job's steps. */
struct request request_submit(spank_t spank);

/* In slurmstepd, returns the request for this step. The mode is the higher of the step's own and
 * that of sbatch or salloc; SLURM_MPI_PROFILE counts only if both are MODE_NONE. A list of options
 * from the step replaces the job's, unless it is empty. denied_options is "": the caller applies
 * the config's DenyOptions. */
struct request request_of_step(spank_t spank);

/* Tells the user, on standard error, how to see the report of the job JOB_ID, and which of the
 * requested options were denied. */
void request_acknowledge(const struct request *request, const char *job_id);
