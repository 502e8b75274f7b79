/* The little that the library does in every process. */
#include <stdlib.h>
#include <string.h>

#include "common/preload.h"
#include "interposer/loader.h"
#include "interposer/system.h"
#include "interposer/weak.h"

/* These hand their environment to a container, in which the loader would complain at every exec
 * that it cannot find us. A site that has bound us in sets the container's preload by other means.
 */
static void stay_out_of_container(void)
{
	const char *program = program_invocation_short_name;
	char *preload;

	if (strcmp(program, "apptainer") != 0 && strcmp(program, "singularity") != 0)
		return;
	/* In place: Go's runtime reads the strings that the kernel gave it, not `environ`. */
	preload = getenv("LD_PRELOAD");
	if (preload)
		preload_strip(preload);
}

__attribute__((constructor)) static void start_library(void)
{
	KEEP_ERRNO;

	loader_note_start();
	weak_clear_references();
	stay_out_of_container();
}
