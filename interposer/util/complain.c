#include "interposer/util/complain.h"

#include <stdio.h>
#include <sys/resource.h>

#include "interposer/util/options.h"
#include "interposer/util/system.h"

/* Writing a file beyond `ulimit -f` would kill the process. */
static bool has_room(int fd, size_t size_bytes)
{
	struct rlimit limit;
	struct stat file;

	if (!file_status(fd, "", &file) || getrlimit(RLIMIT_FSIZE, &limit) < 0)
		return false;
	return !S_ISREG(file.st_mode) || (rlim_t)file.st_size + size_bytes <= limit.rlim_cur;
}

void complain(const char *outcome, const char *reason)
{
	static bool said;
	char line[1200];
	size_t length;

	if (options.is_silent || __atomic_exchange_n(&said, true, __ATOMIC_RELAXED))
		return;
	/* The line bypasses stdio, whose buffer and orientation belong to the program. */
	length = (size_t)snprintf(line, sizeof(line), "mpi-profile: %.64s: %.1024s\n", outcome,
				  reason);
	if (has_room(STDERR_FILENO, length) && write(STDERR_FILENO, line, length) < 0)
		return; /* there is nobody left to tell */
}
