#include "reporter/store/files.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reporter/error.h"

int files_open_checked(const char *path, uid_t owner, off_t max_bytes, GError **error)
{
	int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	struct stat file;

	if (fd < 0) {
		fail(error, "cannot read %s: %m", path);
		return -1;
	}
	if (fstat(fd, &file) == 0 && S_ISREG(file.st_mode) && file.st_uid == owner &&
	    file.st_nlink <= 1 && file.st_size <= max_bytes)
		return fd;
	close(fd);
	fail(error, "%s is not a plain file of the job's user, or is too large", path);
	return -1;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *files_list(const char *directory, const char *prefix, GError **error)
{
	g_autoptr(GDir) entries = g_dir_open(directory, 0, error);
	GPtrArray *names;

	if (!entries)
		return NULL;
	names = g_ptr_array_new_with_free_func(g_free);
	for (const char *name; (name = g_dir_read_name(entries));)
		if (g_str_has_prefix(name, prefix))
			g_ptr_array_add(names, g_strdup(name));
	g_ptr_array_sort(names, compare_names);
	return names;
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *position)
{
	if (position->level > 0)
		remove(path);
	return 0;
}

void files_empty(const char *directory)
{
	nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
