#include "common/descriptors.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static int close_above(int last_kept)
{
	DIR *open_ones = opendir("/proc/self/fd");

	if (!open_ones)
		return -1;
	for (struct dirent *entry; (entry = readdir(open_ones));) {
		int fd = (int)strtol(entry->d_name, NULL, 10);

		if (fd > last_kept && fd != dirfd(open_ones))
			close(fd);
	}
	return closedir(open_ones);
}

int descriptors_keep_only(int output, int target)
{
	/* Either may have one of the low numbers, so both are moved out of the way first. */
	int moved = fcntl(output, F_DUPFD, target + 1);
	int null = fcntl(open("/dev/null", O_RDWR), F_DUPFD, target + 1);

	if (moved < 0 || null < 0)
		return -1;
	for (int fd = 0; fd <= target; fd++)
		if (dup2(fd == target ? moved : null, fd) < 0)
			return -1;
	return close_above(target);
}
