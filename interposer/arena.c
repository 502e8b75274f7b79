#include "interposer/arena.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "interposer/clock.h"

struct rank_header *arena;

static bool locked;

/* Takes the blocks now: on a full tmpfs, the first store to a missing one would raise SIGBUS. */
static int allocate(int fd)
{
	struct rlimit limit;
	int code;

	/* Beyond `ulimit -f` the allocation would not fail, but kill the process. */
	if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < RANK_FILE_BYTES)
		return EFBIG;
	do
		code = posix_fallocate(fd, 0, RANK_FILE_BYTES);
	while (code == EINTR);
	return code;
}

int arena_open(const char *directory, struct message *error)
{
	char path[PATH_MAX];
	void *memory = MAP_FAILED;
	int fd;

	snprintf(path, sizeof(path), "%s/" RANK_FILE_PREFIX "%016" PRIx64 ".%d", directory,
		 clock_monotonic_ns(), (int)getpid());
	fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (fd < 0)
		return message_fail(error, "cannot create a file in %s: %m", directory);
	fchmod(fd, 0600); /* whatever the program's umask, its owner must be able to read it */
	errno = allocate(fd);
	if (errno == 0)
		memory = mmap(NULL, RANK_FILE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (memory == MAP_FAILED)
		message_fail(error, "no room for a file in %s: %m", directory);
	close(fd);
	if (memory == MAP_FAILED)
		return -1;
	arena = memory;
	arena->version = RANK_FILE_VERSION;
	arena->used_bytes = sizeof(*arena);
	return 0;
}

void arena_detach(void)
{
	/* Not unmapped: the child may yet return through a wrapper that was entered before. */
	(void)mmap(arena, RANK_FILE_BYTES, PROT_READ | PROT_WRITE,
		   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
}

void arena_lock(void)
{
	while (__atomic_exchange_n(&locked, true, __ATOMIC_ACQUIRE))
		sched_yield();
}

void arena_unlock(void)
{
	__atomic_store_n(&locked, false, __ATOMIC_RELEASE);
}

void *arena_prepare(enum rank_record_kind kind, size_t size_bytes, size_t spare_bytes)
{
	struct rank_record *record = arena_at(arena->used_bytes);

	size_bytes = (size_bytes + RANK_LINE_BYTES - 1) / RANK_LINE_BYTES * RANK_LINE_BYTES;
	if (arena->used_bytes + size_bytes + spare_bytes > RANK_FILE_BYTES)
		return NULL;
	*record = (struct rank_record){.kind = kind, .size_bytes = (uint16_t)size_bytes};
	return record;
}

void arena_publish(const struct rank_record *record)
{
	__atomic_store_n(&arena->used_bytes, arena_offset(record) + record->size_bytes,
			 __ATOMIC_RELEASE);
}
