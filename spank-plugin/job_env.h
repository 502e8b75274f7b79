#pragma once

#include <slurm/spank.h>
#include <string.h>

/* The value of NAME in the job's environment, or NULL. Unlike spank_getenv(), it never cuts a value
 * short. The result lasts until the environment is changed. */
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
