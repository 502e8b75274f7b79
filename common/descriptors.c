#include "common/descriptors.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static int close_above(int last_kept)
{
	DIR *open_fds = opendir("/proc/self/fd");

	if (!open_fds)
		return -1;
	for (struct dirent *entry; (entry = readdir(open_fds));) {
		int fd = (int)strtol(entry->d_name, NULL, 10);

		if (fd > last_kept && fd != dirfd(open_fds))
			close(fd);
	}
	return closedir(open_fds);
}

int descriptors_keep_only(int kept, int target)
{
	/* KEPT or /dev/null may have a number that dup2() is about to overwrite, so both are first
	 * copied to numbers above TARGET. */
	int moved = fcntl(kept, F_DUPFD, target + 1);
	int null = fcntl(open("/dev/null", O_RDWR), F_DUPFD, target + 1);

	if (moved < 0 || null < 0)
		return -1;
	for (int fd = 0; fd <= target; fd++)
		if (dup2(fd == target ? moved : null, fd) < 0)
			return -1;
	return close_above(target);
}
