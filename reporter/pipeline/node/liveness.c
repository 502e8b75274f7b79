#include "reporter/pipeline/node/liveness.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "common/counter.h"
#include "common/rank_sections.h"
#include "reporter/util/files.h"

static bool is_rank_file(const struct rank_header *header)
{
	return header->magic == RANK_FILE_MAGIC && header->version == RANK_FILE_VERSION;
}

static bool is_locked(int fd)
{
	return flock(fd, LOCK_SH | LOCK_NB) < 0 && errno == EWOULDBLOCK;
}

bool liveness_is_alive(int fd, const struct rank_head *head)
{
	if (!is_rank_file(&head->header))
		return false;
	if (head->header.flags & RANK_HOLDS_LOCK)
		return is_locked(fd);
	return liveness_is_local(&head->header) && process_state(head);
}

bool liveness_is_local(const struct rank_header *header)
{
	return !(header->flags & RANK_IS_IN_SHARED_DIRECTORY) ||
	       strncmp(header->host, g_get_host_name(), sizeof(header->host) - 1) == 0;
}

void liveness_end_now(struct rank_header *header)
{
	header->seen = counter_read_pair(header->flags & RANK_USES_COUNTER);
	header->flags |= RANK_HAS_ENDED;
}

static int open_rank_file(const char *path)
{
	return files_open_checked(path, geteuid(), RANK_FILE_WITH_SECTIONS_MAX_BYTES, NULL);
}

static bool read_head(int fd, struct rank_head *head)
{
	return pread(fd, head, sizeof(*head), 0) == sizeof(*head) && is_rank_file(&head->header) &&
	       liveness_is_local(&head->header);
}

bool liveness_read_head(const char *path, struct rank_head *head)
{
	auto_close int fd = open_rank_file(path);

	return fd >= 0 && read_head(fd, head);
}

static bool write_into(const char *path, const void *bytes, size_t size_bytes, off_t at)
{
	auto_close int fd = open(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

	/* A file that has been packed meanwhile, or that the job has taken away, is no failure. */
	return fd < 0 || pwrite(fd, bytes, size_bytes, at) == (ssize_t)size_bytes;
}

/* Writes FIELD_BYTES of HEADER to the file, from the member "seen" on. */
static bool write_from_seen(const char *path, const struct rank_header *header, size_t field_bytes)
{
	off_t at = offsetof(struct rank_header, seen);

	return write_into(path, (const char *)header + at, field_bytes, at);
}

/* The file and its copy are exchanged, because a plain rename would bring back a file that has just
 * been packed. */
static void replace_with_trimmed_copy(int fd, const char *path, size_t used_bytes)
{
	g_autofree char *directory = g_path_get_dirname(path);
	g_autofree char *copy_path = g_build_filename(directory, "copy.XXXXXX", NULL);
	int copy_fd = g_mkstemp_full(copy_path, O_WRONLY | O_CLOEXEC, 0600);

	if (copy_fd < 0)
		return;
	if (fchmod(copy_fd, 0600) == 0 &&
	    sendfile(copy_fd, fd, &(off_t){0}, used_bytes) == (ssize_t)used_bytes)
		renameat2(AT_FDCWD, copy_path, AT_FDCWD, path, RENAME_EXCHANGE);
	close(copy_fd);
	unlink(copy_path);
}

enum liveness liveness_update_rank(const char *path, struct rank_head *head)
{
	auto_close int fd = open_rank_file(path);
	struct rank_header *header = &head->header;

	if (fd < 0 || !read_head(fd, head))
		return LIVENESS_UNKNOWN;
	/* Without a lock, nothing tells when the rank has ended, and its times stay lower bounds.
	 */
	if (!(header->flags & RANK_HOLDS_LOCK))
		return process_state(head) ? LIVENESS_ALIVE
		       : header->checksum  ? LIVENESS_ENDED
					   : LIVENESS_UNKNOWN;
	if (flock(fd, LOCK_SH | LOCK_NB) < 0)
		return errno == EWOULDBLOCK ? LIVENESS_ALIVE : LIVENESS_UNKNOWN;
	/* The rank may have written its checksum between our first read and its end. */
	if (!read_head(fd, head))
		return LIVENESS_UNKNOWN;
	if (!header->checksum && !(header->flags & RANK_HAS_ENDED)) {
		liveness_end_now(header);
		if (!write_from_seen(path, header, sizeof(header->seen) + sizeof(header->flags)))
			return LIVENESS_WRITE_FAILED;
	}
	if (!(header->flags & (RANK_HAS_SECTIONS | RANK_IS_IN_SHARED_DIRECTORY)) &&
	    header->used_bytes >= sizeof(*head) && lseek(fd, 0, SEEK_END) > header->used_bytes)
		replace_with_trimmed_copy(fd, path, header->used_bytes);
	return LIVENESS_ENDED;
}

struct init_marker {
	bool has_duration;
	bool is_alive;
	int64_t duration_us; /* the recorded time in MPI_Init, or else the file's age */
};

static bool read_init_marker(const char *path, struct init_marker *marker)
{
	auto_close int fd = files_open_checked(path, geteuid(), sizeof(marker->duration_us), NULL);
	struct stat file = {0};

	if (fd < 0)
		return false;
	marker->has_duration = read(fd, &marker->duration_us, sizeof(marker->duration_us)) ==
			       sizeof(marker->duration_us);
	marker->is_alive = !marker->has_duration && is_locked(fd);
	if (!marker->has_duration && fstat(fd, &file) == 0)
		marker->duration_us =
			(int64_t)((double)g_get_real_time() - (double)file.st_mtim.tv_sec * 1e6 -
				  (double)file.st_mtim.tv_nsec / 1e3);
	return true;
}

static enum liveness update_init_marker(const char *path)
{
	struct init_marker marker = {0};

	if (!read_init_marker(path, &marker))
		return LIVENESS_UNKNOWN;
	if (marker.is_alive)
		return LIVENESS_ALIVE;
	if (!marker.has_duration)
		write_into(path, &marker.duration_us, sizeof(marker.duration_us), 0);
	return LIVENESS_ENDED;
}

double liveness_time_in_init_s(const char *path)
{
	struct init_marker marker = {0};

	if (!read_init_marker(path, &marker) || !(marker.has_duration || marker.is_alive))
		return 0;
	return (double)MAX(marker.duration_us, 0) / G_USEC_PER_SEC;
}

enum liveness liveness_update(const char *directory, const char *name, bool writes_heartbeat)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);
	enum liveness liveness;
	struct rank_head head;

	if (g_str_has_prefix(name, RANK_STARTING_PREFIX))
		return update_init_marker(path);
	liveness = g_str_has_prefix(name, RANK_FILE_PREFIX) ? liveness_update_rank(path, &head)
							    : LIVENESS_UNKNOWN;
	if (liveness == LIVENESS_ALIVE && writes_heartbeat) {
		liveness_end_now(&head.header);
		write_from_seen(path, &head.header, sizeof(head.header.seen));
	}
	return liveness;
}

unsigned liveness_update_all(const char *directory, bool writes_heartbeat)
{
	g_autoptr(GPtrArray) names = files_list(directory, "", NULL);
	unsigned alive = 0;

	for (unsigned i = 0; names && i < names->len; i++)
		alive += liveness_update(directory, names->pdata[i], writes_heartbeat) ==
			 LIVENESS_ALIVE;
	return alive;
}
