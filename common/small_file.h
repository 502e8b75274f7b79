/* Reads the small files and directories of /proc and /sys without allocating memory, as the
 * interposer must: it may be loaded into a program whose replacement of malloc calls MPI. */
#pragma once

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Reads the start of the file PATH into the SIZE bytes at TEXT, and ends the text with a NUL.
 * Returns the length without the NUL. Any failure looks like an empty file: the length is 0, and
 * TEXT is "". */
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

/* Calls VISIT with DATA for each name in the directory PATH, except those that start with a dot. A
 * directory that cannot be read looks empty. */
static inline void small_directory_visit(const char *path, void (*visit)(const char *, void *),
					 void *data)
{
	char entries[2048] __attribute__((aligned(__alignof__(struct dirent64))));
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	long length;

	if (fd < 0)
		return;
	while ((length = syscall(SYS_getdents64, fd, entries, sizeof(entries))) > 0) {
		for (long at = 0; at < length; at += ((struct dirent64 *)(entries + at))->d_reclen)
			if (((struct dirent64 *)(entries + at))->d_name[0] != '.')
				visit(((struct dirent64 *)(entries + at))->d_name, data);
	}
	close(fd);
}
