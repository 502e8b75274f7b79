/* Is not linked against any MPI, and loads one outside the global scope, as Python does. */
#include <dlfcn.h>

static int call(void *library, const char *name)
{
	int (*function)(void) = dlsym(library, name);

	return function();
}

int main(int argc, char **argv)
{
	void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);

	return !library || call(library, "solver_start") || call(library, "solver_step") ||
	       call(library, "solver_stop");
}
