#include "reporter/commands/run_directory.h"

#include <sys/stat.h>

#include "reporter/util/error.h"
#include "reporter/util/files.h"

#define PREFIX "mpi-profile."
/* This matches Slurm's launchers, and the options with which an mpirun is given hosts. */
#define HOSTS_PATTERN                                                                              \
	"(^|[/\\s])((srun|salloc|-H|--?(hosts?|hostfile|machinefile|rankfile))[=\\s]|-f "          \
	"\\S*(host|machine|node))"

bool run_directory_must_be_shared(char *const command[])
{
	static const char *const signs_of_a_job[] = {"SLURM_JOB_ID", "PBS_NODEFILE", "LSB_JOBID",
						     "PE_HOSTFILE"};
	g_autofree char *line = g_strjoinv(" ", (char **)command);

	for (size_t i = 0; i < G_N_ELEMENTS(signs_of_a_job); i++)
		if (g_getenv(signs_of_a_job[i]))
			return true;
	return g_regex_match_simple(HOSTS_PATTERN, line, G_REGEX_RAW, 0);
}

/* Symbolic links are not resolved: other hosts may know the directory only by that name. */
static char *below_current_directory(const char *name)
{
	g_autofree char *current = g_get_current_dir();

	return g_build_filename(current, strcmp(name, ".") == 0 ? NULL : name, NULL);
}

char *run_directory_make(const char *parent, GError **error)
{
	g_autofree char *absolute =
		g_path_is_absolute(parent) ? g_strdup(parent) : below_current_directory(parent);
	g_autofree char *path = g_build_filename(absolute, PREFIX "XXXXXX", NULL);

	if (!g_mkdtemp(path)) {
		fail(error, "cannot create a directory in %s: %m", absolute);
		return NULL;
	}
	return g_steal_pointer(&path);
}

char *run_directory_find(const char *path)
{
	g_autoptr(GPtrArray) names = files_list(path, "", NULL);
	struct timespec newest = {0};
	char *found = NULL;

	for (unsigned i = 0; names && i < names->len; i++) {
		g_autofree char *entry = g_build_filename(path, names->pdata[i], NULL);
		struct stat file;

		if (g_regex_match_simple("^(rank|init|pack)\\.[0-9a-f]{16}\\.", names->pdata[i],
					 G_REGEX_RAW, 0)) {
			g_free(found);
			return g_strdup(path);
		}
		if (g_str_has_prefix(names->pdata[i], PREFIX) && lstat(entry, &file) == 0 &&
		    S_ISDIR(file.st_mode) &&
		    (file.st_mtim.tv_sec != newest.tv_sec
			     ? file.st_mtim.tv_sec > newest.tv_sec
			     : file.st_mtim.tv_nsec > newest.tv_nsec)) {
			newest = file.st_mtim;
			g_free(found);
			found = g_steal_pointer(&entry);
		}
	}
	return found;
}
