#include "interposer/lifecycle.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "common/launch.h"
#include "interposer/abi.h"
#include "interposer/call.h"
#include "interposer/complain.h"
#include "interposer/identity.h"
#include "interposer/lookup.h"

static bool init_seen;

bool lifecycle_before_init(struct clock_pair *before)
{
	int saved_errno = errno;

	if (!getenv(LAUNCH_SPOOL_VARIABLE) ||
	    __atomic_exchange_n(&init_seen, true, __ATOMIC_RELAXED))
		return false;
	clock_choose();
	*before = clock_read_pair();
	errno = saved_errno;
	return true;
}

static void stop_in_child(void)
{
	recording = false;
	arena_detach();
}

static bool open_rank_file(void)
{
	const char *spool = getenv(LAUNCH_SPOOL_VARIABLE);
	struct message error;
	int rank = 0;
	int size = 0;

	if (!spool || abi.comm_rank(abi.comm_world, &rank) || abi.comm_size(abi.comm_world, &size))
		return false;
	if (arena_open(spool, &error) < 0) {
		/* One line for the run, not one a rank; the report tells of the others. */
		if (rank == 0)
			complain(error.text);
		return false;
	}
	arena->rank = (uint32_t)rank;
	arena->size = (uint32_t)size;
	arena->start_unix_s = (uint64_t)time(NULL);
	abi_describe(arena->mpi, sizeof(arena->mpi));
	identity_describe(arena);
	return pthread_atfork(NULL, NULL, stop_in_child) == 0;
}

void lifecycle_after_init(enum call_id id, const void *caller, const struct clock_pair *before,
			  bool succeeded)
{
	uint64_t init_ticks = clock_ticks() - before->ticks;
	int saved_errno = errno;

	if (succeeded && abi_detect(next_function(id, caller)) && open_rank_file()) {
		call_add(call_find_site(id, caller), init_ticks, 0);
		arena->before_init = *before;
		arena->start = clock_read_pair();
		__atomic_store_n(&arena->magic, RANK_FILE_MAGIC, __ATOMIC_RELEASE);
		__atomic_store_n(&recording, true, __ATOMIC_RELEASE);
	}
	errno = saved_errno;
}

struct rank_site *lifecycle_before_finalize(enum call_id id, const void *caller)
{
	struct clock_pair end;
	struct rank_site *site;

	if (!__atomic_exchange_n(&recording, false, __ATOMIC_ACQ_REL))
		return NULL;
	end = clock_read_pair();
	arena->end.monotonic_ns = end.monotonic_ns;
	__atomic_store_n(&arena->end.ticks, end.ticks, __ATOMIC_RELEASE);
	site = call_find_site(id, caller);
	call_start(arena_offset(site), clock_ticks());
	return site;
}

void lifecycle_after_finalize(struct rank_site *site)
{
	this_thread.record->in_call = 0;
	call_add(site, clock_ticks() - this_thread.record->last_ticks, 0);
	arena->checksum = rank_file_checksum(arena);
}
