#include "reporter/commands/run_environment.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "common/mpip_variable.h"
#include "common/task_env.h"

static const char *const our_names[] = {"LD_PRELOAD",	  TASK_ENV_SPOOL, TASK_ENV_WATCHER,
					TASK_ENV_OPTIONS, MPIP_VARIABLE,  NULL};

static char **set_or_unset(char **environment, const char *name, const char *value)
{
	if (value && value[0])
		return g_environ_setenv(environment, name, value, TRUE);
	return g_environ_unsetenv(environment, name);
}

/* Returns the names of our variables that are set, each between BEFORE and AFTER. */
static char *list_names(char **environment, const char *before, const char *after)
{
	GString *list = g_string_new(NULL);

	for (const char *const *name = our_names; *name; name++)
		if (g_environ_getenv(environment, *name))
			g_string_append_printf(list, "%s%s%s", before, *name, after);
	return g_string_free(list, FALSE);
}

/* After `sbatch --export=NONE`, srun passes on only what this variable lists. */
static char **pass_through_srun(char **environment)
{
	const char *exported = g_environ_getenv(environment, "SLURM_EXPORT_ENV");
	g_autofree char *names = list_names(environment, ",", "");
	g_autofree char *list = NULL;

	if (!exported || !exported[0] ||
	    g_ascii_strncasecmp(exported, "ALL", strlen("ALL") + 1) == 0)
		return environment;
	list = g_ascii_strcasecmp(exported, "NONE") == 0 ? g_strdup(names + 1)
							 : g_strconcat(exported, names, NULL);
	return g_environ_setenv(environment, "SLURM_EXPORT_ENV", list, TRUE);
}

/* Over ssh, Open MPI 4 passes on only what it is told to. A file of -x options goes together with
 * the user's own -x, which its parameter mca_base_env_list does not. */
static char **pass_through_open_mpi(char **environment, const char *directory)
{
	static const char parameter[] = "OMPI_MCA_mca_base_envar_file_prefix";
	g_autofree char *path = g_build_filename(directory, "open-mpi.conf", NULL);
	g_autofree char *lines = list_names(environment, "-x ", "\n");

	if (g_environ_getenv(environment, parameter) || strpbrk(path, ",: ") ||
	    !g_file_set_contents(path, lines, -1, NULL))
		return environment;
	return g_environ_setenv(environment, parameter, path, TRUE);
}

/* Open MPI 5 leaves the forwarding to PMIx, whose list of patterns is "OMPI_*,OPAL_*" by
 * default. */
static char **pass_through_pmix(char **environment)
{
	static const char parameter[] = "PMIX_MCA_pmdl_ompi_include_envars";
	const char *patterns = g_environ_getenv(environment, parameter);
	g_autofree char *names = list_names(environment, ",", "");
	g_autofree char *list = g_strconcat(patterns ? patterns : "OMPI_*,OPAL_*", names, NULL);

	return g_environ_setenv(environment, parameter, list, TRUE);
}

char **run_environment(const char *library, const char *directory, const char *options,
		       const char *watcher)
{
	char *preload = task_env_preload(g_getenv("LD_PRELOAD"), library);
	char **environment = g_environ_unsetenv(g_get_environ(), TASK_ENV_BY_DEFAULT);

	environment = g_environ_unsetenv(environment, TASK_ENV_EXCLUDED);
	environment = g_environ_unsetenv(environment, TASK_ENV_DENIED);
	if (preload)
		environment = g_environ_setenv(environment, "LD_PRELOAD", preload, TRUE);
	free(preload);
	environment = set_or_unset(environment, TASK_ENV_SPOOL, directory);
	environment = set_or_unset(environment, TASK_ENV_OPTIONS, options);
	environment = set_or_unset(environment, TASK_ENV_WATCHER, watcher);
	if (!watcher)
		return environment;
	return pass_through_pmix(pass_through_open_mpi(pass_through_srun(environment), directory));
}
