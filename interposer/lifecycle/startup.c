/* What the interposer does at the start of every process that it is preloaded into, with or without
 * MPI. Each command of a job's scripts pays for this, so it is kept small. */
#include <stdlib.h>
#include <string.h>

#include "common/preload.h"
#include "interposer/lifecycle/task_prolog.h"
#include "interposer/loading/hiding.h"
#include "interposer/loading/libc.h"
#include "interposer/loading/loader.h"
#include "interposer/util/system.h"

enum {
	WIPED_WORDS = 512
};

/* These programs hand their environment to a container, in which the loader would complain at every
 * exec that it cannot find the interposer. An administrator who has bind-mounted it into containers
 * sets their LD_PRELOAD by other means. */
static bool starts_containers(const char *program)
{
	static const char runtimes[][12] = {"apptainer", "singularity", "ch-run", "podman"};

	for (size_t i = 0; i < sizeof(runtimes) / sizeof(*runtimes); i++)
		if (strcmp(program, runtimes[i]) == 0)
			return true;
	return false;
}

static void remove_preload_for_container(void)
{
	char *preload;

	if (!starts_containers(__progname))
		return;
	/* Edit the value in place: Go's runtime reads the strings that the kernel gave it, not
	 * `environ`. */
	preload = getenv("LD_PRELOAD");
	if (preload)
		preload_strip(preload);
}

__attribute__((noinline)) static void prepare(void)
{
	PRESERVE_STATE;

	if (!libc_is_found())
		return;
	loader_note_start();
	hiding_clear_weak_references();
	remove_preload_for_container();
	task_prolog_note_start();
}

/* main() is about to take over this part of the stack. A program that forgets to set a variable
 * there works wherever it happens to find 0, so it must not find what we have left. */
__attribute__((noinline)) static void wipe_stack(void)
{
	volatile word below[WIPED_WORDS];

	for (size_t i = 0; i < WIPED_WORDS; i++)
		below[i] = 0;
	(void)below[0];
}

__attribute__((constructor)) static void start_library(void)
{
	prepare();
	wipe_stack();
}

/* GCC's AddressSanitizer refuses to start when a library is preloaded ahead of it, for fear that
 * the library replaces malloc. This one replaces nothing that the sanitizer watches. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer chose the name */
EXPORT const char *__asan_default_options(void)
{
	return "verify_asan_link_order=0";
}
