/* What the plugin does alike in srun, sbatch and salloc. */
#include <stdlib.h>
#include <string.h>

#include "common/task_env.h"
#include "spank-plugin/handlers.h"

/* The plugin on each node adds the library to LD_PRELOAD again if the new step is profiled. An
 * inherited entry would cause a loader warning at every exec on a node that has neither the plugin
 * nor the library. Under `mpi-profile run`, which sets the watcher's variable, the entry stays: the
 * user wants it passed on. */
void client_clean_environment(void)
{
	const char *preload = getenv("LD_PRELOAD");
	char *others;

	if (!preload || !strstr(preload, TASK_ENV_LIBRARY_NAME) || getenv(TASK_ENV_WATCHER))
		return;
	others = task_env_preload(preload, NULL);
	if (others && others[0])
		setenv("LD_PRELOAD", others, 1);
	else if (others)
		unsetenv("LD_PRELOAD");
	free(others);
}
