#include "common/task_env.h"

#include <stdlib.h>
#include <unistd.h>

#include "common/preload.h"

int task_env_check_library(const char *library, struct error_text *error)
{
	if (strpbrk(library, PRELOAD_SEPARATORS))
		return error_printf(error, "LD_PRELOAD cannot carry the space or colon in %s",
				    library);
	if (strcmp(basename(library), TASK_ENV_LIBRARY_NAME) != 0)
		return error_printf(error, "%s is not named " TASK_ENV_LIBRARY_NAME, library);
	if (access(library, R_OK) < 0)
		return error_printf(error, "cannot read %s: %m", library);
	return 0;
}

char *task_env_preload(const char *preload, const char *library)
{
	size_t library_length = library ? strlen(library) : 0;
	char *result = malloc(library_length + (preload ? strlen(preload) : 0) + 2);
	char *others;

	if (!result)
		return NULL;
	others = library ? stpcpy(result, library) + 1 : result;
	stpcpy(others, preload ? preload : "");
	preload_strip(others);
	if (library && others[0])
		others[-1] = ':';
	return result;
}
