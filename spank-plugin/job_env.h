/* Reads the job's environment from slurmstepd or from a task that has not yet called exec. There,
 * getenv() would give slurmstepd's own environment. */
#pragma once

#include <slurm/spank.h>
#include <string.h>

/* Returns the value of NAME in the job's environment, or NULL if it is not set or Slurm gives no
 * environment. A variable that is set but empty gives "". Unlike spank_getenv(), it never truncates
 * a value. The result belongs to Slurm, and is valid until the environment is changed. */
static inline const char *job_env_get(spank_t spank, const char *name)
{
	size_t length = strlen(name);
	char **entry = NULL;

	if (spank_get_item(spank, S_JOB_ENV, &entry) != ESPANK_SUCCESS || !entry)
		return NULL;
	for (; *entry; entry++)
		if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
			return *entry + length + 1;
	return NULL;
}
