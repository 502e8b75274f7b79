#include "interposer/rank_file/arena.h"

#include <inttypes.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/resource.h>

#include "common/counter.h"
#include "interposer/call_ids.h"
#include "interposer/rank_file/threads.h"
#include "interposer/util/system.h"

#define RESERVED_BYTES ((FUNCTION_COUNT + LARGE_FORM_COUNT) * sizeof(struct rank_site))
#define SMALL_OPTIONAL_BYTES 512

struct rank_header *arena;

static size_t arena_bytes; /* the part of the file for the header and the records */
static size_t file_bytes;
static struct lock lock;
static char starting_path[PATH_MAX];
static void *starting_mapping = MAP_FAILED;

/* Allocates the file's blocks now: on a full tmpfs, the first store to a missing one would raise
 * SIGBUS. Returns 0 or an error number. */
static int allocate(int fd)
{
	struct rlimit limit;
	int code;

	/* Beyond `ulimit -f` the allocation would not fail, but kill the process. */
	if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < file_bytes)
		return EFBIG;
	do
		code = posix_fallocate(fd, 0, (off_t)file_bytes);
	while (code == EINTR);
	return code;
}

static void name_file(char path[PATH_MAX], const char *directory, const char *prefix)
{
	snprintf(path, PATH_MAX, "%s/%s%016" PRIx64 ".%d", directory, prefix,
		 counter_monotonic_ns(), (int)getpid());
}

/* Creates PATH, and locks it if the file system can. Returns its descriptor, or -1. */
static int create_locked(const char *path)
{
	int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (fd >= 0) {
		/* Whatever the program's umask, the owner must be able to read the file. */
		fchmod(fd, 0600);
		flock(fd, LOCK_EX | LOCK_NB);
	}
	return fd;
}

/* A mapping keeps the lock of the descriptor that it was made from, but not on overlayfs. */
static bool is_locked(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	bool is_held = fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) < 0 && errno == EWOULDBLOCK;

	if (fd >= 0)
		close(fd);
	return is_held;
}

void arena_add_starting_marker(const char *directory)
{
	int fd = -1;

	arena_lock();
	if (directory && !starting_path[0]) {
		name_file(starting_path, directory, RANK_STARTING_PREFIX);
		fd = create_locked(starting_path);
	}
	if (fd >= 0) {
		starting_mapping = mmap(NULL, 1, PROT_NONE, MAP_SHARED, fd, 0);
		close(fd);
	}
	arena_unlock();
}

void arena_remove_starting_marker(void)
{
	arena_lock();
	/* Unmap before unlinking, or NFS would keep the file under another name. */
	if (starting_mapping != MAP_FAILED)
		munmap(starting_mapping, 1);
	if (starting_path[0])
		unlink(starting_path);
	starting_mapping = MAP_FAILED;
	starting_path[0] = '\0';
	arena_unlock();
}

void arena_add_excluded_marker(const char *directory)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/" RANK_EXCLUDED_NAME, directory);
	mkdir(path, 0700);
}

int arena_open(const char *directory, size_t size_bytes, size_t section_bytes,
	       struct error_text *error)
{
	char path[PATH_MAX];
	void *memory = MAP_FAILED;
	int fd;

	arena_bytes = size_bytes;
	file_bytes = size_bytes + section_bytes;
	name_file(path, directory, RANK_FILE_PREFIX);
	fd = create_locked(path);
	if (fd < 0)
		return error_printf(error, "cannot create a file in %s: %m", directory);
	errno = allocate(fd);
	if (errno && section_bytes && ftruncate(fd, 0) == 0) {
		file_bytes = size_bytes;
		errno = allocate(fd);
	}
	if (errno == 0)
		memory = mmap(NULL, file_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (memory == MAP_FAILED)
		error_printf(error, "no room for a file in %s: %m", directory);
	close(fd);
	if (memory == MAP_FAILED)
		return -1;
	arena = memory;
	arena->version = RANK_FILE_VERSION;
	arena->used_bytes = sizeof(*arena);
	arena->flags = is_locked(path) ? RANK_HOLDS_LOCK : 0;
	arena->flags |= file_bytes > arena_bytes ? RANK_HAS_SECTIONS : 0;
	arena_publish(
		arena_prepare(RANK_RECORD_PROCESS, sizeof(struct rank_process), ARENA_GENERAL));
	arena_publish(
		arena_prepare(RANK_RECORD_USAGE, sizeof(struct rank_usage_record), ARENA_GENERAL));
	arena->flags |= RANK_HAS_PROCESS | RANK_HAS_USAGE | RANK_HAS_PROGRESS;
	return 0;
}

void arena_detach(void)
{
	/* The memory must stay mapped: the child may yet return through a wrapper that was entered
	 * before the fork. */
	(void)mmap(arena, file_bytes, PROT_READ | PROT_WRITE,
		   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
}

void arena_lock(void)
{
	lock_take(&lock);
}

void arena_unlock(void)
{
	lock_release(&lock);
}

void *arena_prepare(enum rank_record_kind kind, size_t size_bytes, enum arena_pool pool)
{
	size_t spare_bytes = pool == ARENA_GENERAL ? RESERVED_BYTES : 0;
	struct rank_record *record = arena_at(arena->used_bytes);

	size_bytes = (size_bytes + RANK_LINE_BYTES - 1) / RANK_LINE_BYTES * RANK_LINE_BYTES;
	if (arena->used_bytes + size_bytes + spare_bytes > arena_bytes)
		return NULL;
	*record = (struct rank_record){.kind = kind, .size_bytes = (uint16_t)size_bytes};
	return record;
}

void arena_publish(const struct rank_record *record)
{
	store_shared(arena->used_bytes, arena_offset(record) + record->size_bytes);
}

void *arena_add(enum rank_record_kind kind, size_t size_bytes)
{
	struct rank_record *record;

	arena_lock();
	record = arena_prepare(kind, size_bytes, ARENA_GENERAL);
	if (record)
		arena_publish(record);
	arena_unlock();
	return record;
}

void *arena_add_optional(enum rank_record_kind kind, size_t size_bytes)
{
	static size_t taken_bytes;
	struct rank_record *record = NULL;
	/* The large records stop first, so that a late site still gets a small one. */
	size_t limit_bytes = size_bytes > SMALL_OPTIONAL_BYTES ? arena_bytes / 6 : arena_bytes / 4;
	bool was_busy = this_thread.is_busy;

	if (was_busy || load_shared(taken_bytes) + size_bytes > limit_bytes)
		return NULL;
	/* A signal handler that calls MPI must not wait for the lock that this thread holds. */
	this_thread.is_busy = true;
	record = arena_add(kind, size_bytes);
	__atomic_fetch_add(&taken_bytes, size_bytes, __ATOMIC_RELAXED);
	this_thread.is_busy = was_busy;
	return record;
}

struct rank_record *arena_next(const struct rank_record *record)
{
	size_t offset = record ? arena_offset(record) + record->size_bytes : sizeof(*arena);

	return offset < arena->used_bytes ? arena_at(offset) : NULL;
}
