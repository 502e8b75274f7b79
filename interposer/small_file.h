/* Reading from /proc and /sys without stdio's allocations. */
#pragma once

#include <fcntl.h>
#include <unistd.h>

/* Reads as much of PATH as fits TEXT with a NUL after it. Returns the length, 0 on any failure. */
static inline size_t small_file_read(const char *path, char *text, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? 0 : read(fd, text, size - 1);

	if (fd >= 0)
		close(fd);
	if (length < 0)
		length = 0;
	text[length] = '\0';
	return (size_t)length;
}
