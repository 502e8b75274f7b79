/* Is not linked against any MPI, and loads libraries outside the global scope, as Python does.
 * Its arguments are steps:
 *   ./LIBRARY   loads the library, or goes back to it
 *   deep        has the libraries after it loaded with RTLD_DEEPBIND
 *   global      puts it in the global scope
 *   close       unloads it, says whether that worked, and takes up the room where it was
 *   NAME        calls that function of it */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static int is_mapped(const char *name)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[1024];
	int found = 0;

	while (maps && fgets(line, sizeof(line), maps))
		found |= strstr(line, name) != NULL;
	if (maps)
		fclose(maps);
	return found;
}

static void unload(void *library, const char *path)
{
	dlclose(library);
	printf("loaded: %d, its MPI: %d\n", is_mapped(path + 1),
	       is_mapped("/libmpi.") || is_mapped("/libmpich."));
	for (int i = 0; i < 256; i++)
		(void)mmap(NULL, i < 128 ? 1 << 20 : 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS,
			   -1, 0);
}

int main(int argc, char **argv)
{
	const char *path = "";
	void *library = NULL;
	int binding = 0;

	for (int i = 1; i < argc; i++) {
		if (argv[i][0] == '.') {
			path = argv[i];
			library = dlopen(path, RTLD_NOW | RTLD_LOCAL | binding);
		} else if (strcmp(argv[i], "deep") == 0) {
			binding = RTLD_DEEPBIND;
		} else if (strcmp(argv[i], "global") == 0) {
			dlclose(dlopen(path, RTLD_NOW | RTLD_GLOBAL));
		} else if (library && strcmp(argv[i], "close") == 0) {
			unload(library, path);
		} else if (!library || ((int (*)(void))dlsym(library, argv[i]))()) {
			return 1;
		}
	}
	return 0;
}
