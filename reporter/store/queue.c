#include "reporter/store/queue.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "reporter/util/error.h"
#include "reporter/util/files.h"

static const char *const prefixes[] = {[QUEUE_TODO] = "todo.", [QUEUE_DONE] = "done."};

static char *queue_path(const struct stored_job *job)
{
	g_autofree char *user_dir = store_user_path(job);

	return g_build_filename(user_dir, "queue", NULL);
}

static char *entry_path(const struct stored_job *job, enum queue_state state)
{
	g_autofree char *queue = queue_path(job);

	return g_strdup_printf("%s/%s%u", queue, prefixes[state], job->id);
}

bool queue_add(const struct stored_job *job, enum queue_state state, GError **error)
{
	g_autofree char *queue = queue_path(job);
	g_autofree char *path = entry_path(job, state);
	int fd;

	if (mkdir(queue, 0750) < 0 && errno != EEXIST)
		return fail(error, "cannot create %s: %m", queue);
	fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0640);
	return (fd >= 0 && close(fd) == 0) || fail(error, "cannot create %s: %m", path);
}

void queue_remove(const struct stored_job *job, enum queue_state state)
{
	g_autofree char *path = entry_path(job, state);

	remove(path);
}

bool queue_holds(const struct stored_job *job, enum queue_state state)
{
	g_autofree char *path = entry_path(job, state);

	return files_look_up(path, NULL);
}

GArray *queue_list(const struct stored_job *job, enum queue_state state)
{
	g_autofree char *queue = queue_path(job);
	g_autoptr(GArray) ids = store_list_ids(queue, prefixes[state], NULL);
	GArray *entries = array_new(struct queue_entry);

	for (unsigned i = 0; ids && i < ids->len; i++) {
		uint32_t id = g_array_index(ids, uint32_t, i);
		g_autofree char *path = g_strdup_printf("%s/%s%u", queue, prefixes[state], id);
		struct stat file;

		if (lstat(path, &file) == 0)
			g_array_append_vals(
				entries, &(struct queue_entry){id, time(NULL) - file.st_mtime}, 1);
	}
	return entries;
}
