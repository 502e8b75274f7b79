/* Checks the installed programs: the plugin, the preloaded library and mpi-profile itself. */
#include <string.h>
#include <unistd.h>

#include "build-config.h"
#include "common/task_env.h"
#include "reporter/commands/check/checks.h"
#include "reporter/slurm/installation.h"
#include "reporter/symbols/elf_file.h"
#include "reporter/util/child.h"
#include "reporter/util/error.h"
#include "reporter/util/subprocess.h"

/* Slurm looks for a bare name in PluginDir. */
static char *find_plugin(const char *name, const char *plugin_dirs)
{
	g_auto(GStrv) directories = g_strsplit(plugin_dirs ? plugin_dirs : "", ":", -1);

	for (char **directory = directories; *directory && !g_path_is_absolute(name); directory++) {
		g_autofree char *path = g_build_filename(*directory, name, NULL);

		if (access(path, F_OK) == 0)
			return g_steal_pointer(&path);
	}
	return g_strdup(name);
}

/* Returns the major and minor version of Slurm that the plugin was built for, or NULL. */
static char *version_of_plugin(const char *path)
{
	struct elf_file *file = elf_file_open(path);
	uint32_t version = file ? elf_file_constant(file, "plugin_version") : 0;

	elf_file_close(file);
	return version ? g_strdup_printf("%u.%02u", version >> 16, version >> 8 & 0xff) : NULL;
}

static bool check_plugin_file(struct checks *checks, const char *path)
{
	g_auto(GStrv) answer = client_ask((const char *[]){"srun", "--version", NULL});
	const char *slurm = answer[0] ? strpbrk(answer[0], "0123456789") : NULL;
	g_autofree char *version = version_of_plugin(path);

	if (access(path, R_OK) < 0)
		check_fail(checks, "plugin", "cannot read %s: %m; install it, or correct the path",
			   path);
	else if (!version)
		check_fail(checks, "plugin", "%s is not a Slurm plugin; install it again", path);
	else if (slurm && !g_str_has_prefix(slurm, version))
		check_fail(checks, "plugin",
			   "%s is built for Slurm %s, and this is %s; rebuild it against this one",
			   path, version, slurm);
	else
		return check_permissions(checks, "plugin", path);
	return false;
}

static bool srun_has_option(void)
{
	g_auto(GStrv) lines = client_ask((const char *[]){"srun", "--help", NULL});

	for (char **line = lines; *line; line++)
		if (strstr(*line, "--mpi-profile"))
			return true;
	return false;
}

static void check_plugin(struct checks *checks)
{
	const char *plugstack = checks->cluster.plugstack_path;
	g_auto(GStrv) line = plugstack ? installation_plugin_line(plugstack) : NULL;
	g_autofree char *path = find_plugin(line ? line[PLUGSTACK_PATH] : INSTALLED_PLUGIN,
					    checks->cluster.plugin_dirs);

	if (plugstack && !line)
		check_fail(checks, "plugin",
			   "it is not switched on; add the line 'optional %s' to %s, and restart "
			   "slurmd",
			   path, plugstack);
	if (!check_plugin_file(checks, path) || !line)
		return;
	if (!srun_has_option())
		check_fail(checks, "plugin", "srun does not load %s; `srun -vv --help` says why",
			   path);
	else if (strcmp(line[PLUGSTACK_NEED], "optional") != 0)
		check_warn(checks, "plugin",
			   "it is %s, so all jobs fail after an upgrade of Slurm; make it optional",
			   line[PLUGSTACK_NEED]);
	else
		check_pass(checks, "plugin", "%s is built for this Slurm, and loads", path);
}

static bool load_as_user(const void *library, GString *reply, GError **error)
{
	g_autofree char *preload = g_strconcat("LD_PRELOAD=", library, NULL);
	struct subprocess probe = {"/bin/true", (const char *[]){NULL}, (char *[]){preload, NULL},
				   .directory = "/"};
	g_autofree char *messages = NULL;
	struct error_text fault;
	int status;

	if (task_env_check_library(library, &fault) < 0)
		return fail(error, "%s", fault.text);
	if (!subprocess_run(&probe, NULL, &messages, &status, error))
		return false;
	return (status == 0 && !messages[0]) ||
	       fail(error, "%s does not load: %s", (const char *)library,
		    messages[0] ? g_strchomp(messages) : "it crashes");
}

static void check_library(struct checks *checks)
{
	const char *library = checks->config.library;
	struct user user = user_unprivileged();
	g_autoptr(GError) error = NULL;

	if (!child_run(&user, CHECK_TIMEOUT_S, load_as_user, library, &error))
		check_fail(checks, "library", "%s; install it for all to read, or correct Library",
			   error->message);
	else if (check_permissions(checks, "library", library))
		check_pass(checks, "library", "%s loads", library);
}

static void check_reporter(struct checks *checks)
{
	const char *reporter = checks->config.reporter;
	g_auto(GStrv) answer = client_ask((const char *[]){reporter, "--version", NULL});

	if (!answer[0])
		check_fail(
			checks, "reporter",
			"%s does not run; install it and the libraries that it needs, or correct "
			"Reporter",
			reporter);
	else if (strcmp(answer[0], PACKAGE_STRING) != 0)
		check_warn(checks, "reporter", "%s is '%s', not " PACKAGE_STRING "; install that",
			   reporter, answer[0]);
	else if (check_permissions(checks, "reporter", reporter))
		check_pass(checks, "reporter", "%s is %s", reporter, answer[0]);
}

void check_programs(struct checks *checks)
{
	check_plugin(checks);
	check_library(checks);
	check_reporter(checks);
}
