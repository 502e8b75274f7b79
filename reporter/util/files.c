#include "reporter/util/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "reporter/util/error.h"
#include "reporter/util/subprocess.h"

int files_open_checked(const char *path, uid_t owner, off_t max_bytes, GError **error)
{
	int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	struct stat file;

	if (fd < 0 || fstat(fd, &file) < 0)
		(errno == ELOOP || errno == ENXIO ? damaged : fail)(error, "cannot read %s: %m",
								    path);
	else if (!S_ISREG(file.st_mode) || file.st_uid != owner || file.st_nlink > 1 ||
		 file.st_size > max_bytes)
		damaged(error, "%s is not a plain file of the job's user, or is too large", path);
	else
		return fd;
	files_close(&fd);
	return -1;
}

/* Opening a directory makes an NFS client ask the server whether it has changed. */
static void refresh_directories_above(const char *path)
{
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		g_autofree char *directory = g_strndup(path, (size_t)(slash - path));
		int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

		files_close(&fd);
	}
}

bool files_look_up(const char *path, struct stat *found)
{
	struct stat unused;

	if (lstat(path, found ? found : &unused) == 0)
		return true;
	if (errno != ENOENT || !path[0])
		return false;
	refresh_directories_above(path);
	return lstat(path, found ? found : &unused) == 0;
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

bool files_append(const char *directory, const char *name, const char *text, bool may_create,
		  GError **error)
{
	g_autofree char *path = g_build_filename(directory ? directory : "", name, NULL);
	auto_close int fd = open(path,
				 O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC |
					 (may_create ? O_CREAT : 0),
				 0600);

	return (fd >= 0 && write(fd, text, strlen(text)) == (ssize_t)strlen(text)) ||
	       fail(error, "cannot append to %s: %m", path);
}

void files_remove(const char *directory, const char *name)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);

	remove(path);
}

static void run_quietly(const char *const command[])
{
	char *no_variables[] = {NULL};
	struct subprocess tool = {command[0], command + 1, .environment = no_variables};

	subprocess_run(&tool, NULL, NULL, NULL, NULL);
}

void files_empty(const char *directory)
{
	g_autoptr(GPtrArray) names = files_list(directory, "", NULL);
	bool has_trees = false;

	for (unsigned i = 0; names && i < names->len; i++) {
		g_autofree char *path = g_build_filename(directory, names->pdata[i], NULL);

		has_trees |= remove(path) < 0;
	}
	/* A job may have left trees whose owner lacks permission to enter them, or that are deeper
	 * than PATH_MAX allows. chmod and find cope with both. */
	if (!has_trees)
		return;
	run_quietly((const char *[]){"chmod", "-R", "u+rwX", directory, NULL});
	run_quietly(
		(const char *[]){"find", directory, "-xdev", "-mindepth", "1", "-delete", NULL});
}
