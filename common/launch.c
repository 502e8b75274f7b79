#include "common/launch.h"

#include <stdlib.h>
#include <unistd.h>

#include "common/preload.h"

int launch_library_check(const char *library, struct message *error)
{
	if (strpbrk(library, PRELOAD_SEPARATORS))
		return message_fail(error, "LD_PRELOAD cannot carry the space or colon in %s",
				    library);
	if (strcmp(basename(library), LAUNCH_LIBRARY_NAME) != 0)
		return message_fail(error, "%s is not named " LAUNCH_LIBRARY_NAME, library);
	if (access(library, R_OK) < 0)
		return message_fail(error, "cannot read %s: %m", library);
	return 0;
}

char *launch_preload(const char *preload, const char *library)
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
