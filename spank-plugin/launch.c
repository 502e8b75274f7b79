#include "spank-plugin/launch.h"

#include <limits.h>
#include <slurm/slurm.h>
#include <stdlib.h>

/* Slurm's settings in slurmstepd. The symbol is weak because Slurm's commands, which load the
 * plugin too, may lack it. */
extern slurm_conf_t slurm_conf __attribute__((weak));

const char *launch_variable(const char *name)
{
	const char *value = getenv(name);

	return value && value[0] ? value : NULL;
}

char *const *launch_environment(void)
{
	const char *const variables[][2] = {
		{"SLURM_CONF", launch_variable("SLURM_CONF")
				       ?: &slurm_conf ? slurm_conf.slurm_conf
						      : NULL},
		{"SLURM_SACK_SOCKET", launch_variable("SLURM_SACK_SOCKET")},
	};
	enum {
		COUNT = sizeof(variables) / sizeof(*variables)
	};
	static char texts[COUNT][PATH_MAX + 32];
	static char *environment[COUNT + 1];
	char **next = environment;

	for (size_t i = 0; i < COUNT; i++) {
		if (!variables[i][1])
			continue;
		snprintf(texts[i], sizeof(texts[i]), "%s=%s", variables[i][0], variables[i][1]);
		*next++ = texts[i];
	}
	*next = NULL;
	return environment;
}
