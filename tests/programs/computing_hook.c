/* Does inexact arithmetic whenever a library is opened, as UCX's hook does. */
#include <dlfcn.h>

static volatile double third = 1;

void *dlopen(const char *path, int flags)
{
	void *(*next)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");

	third = (third + 1) / 3.1;
	return next(path, flags);
}
