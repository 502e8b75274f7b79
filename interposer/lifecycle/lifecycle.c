#include "interposer/lifecycle/lifecycle.h"

#include <stdlib.h>
#include <time.h>

#include "common/task_env.h"
#include "interposer/lifecycle/bypass.h"
#include "interposer/lifecycle/interval.h"
#include "interposer/lifecycle/sections.h"
#include "interposer/lifecycle/usage.h"
#include "interposer/lifecycle/watcher.h"
#include "interposer/loading/abi.h"
#include "interposer/loading/hiding.h"
#include "interposer/loading/loader.h"
#include "interposer/messages/comms.h"
#include "interposer/messages/sequence.h"
#include "interposer/rank_file/identity.h"
#include "interposer/recording/callers.h"
#include "interposer/recording/excerpts.h"
#include "interposer/recording/sampled_timing.h"
#include "interposer/recording/stack.h"
#include "interposer/util/complain.h"
#include "interposer/util/options.h"
#include "interposer/util/system.h"

/* The function behind glibc's pthread_atfork(). It is weak, so that we load under musl too. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
extern int __register_atfork(void (*)(void), void (*)(void), void (*)(void), void *)
	__attribute__((weak));

static struct lock lock;
static unsigned open_count; /* 1 for the world model, and 1 for each open session */
static bool has_given_up;

static void give_up(void)
{
	has_given_up = true;
	open_count = 0;
	interval_abandon();
	lookup_set_active(NULL);
}

static void stop_in_child(void)
{
	give_up();
	lock_release(&lock);
	arena_detach();
}

static bool create_rank_file(const struct transition *transition, struct membership world)
{
	const char *spool = getenv(TASK_ENV_SPOOL);
	struct error_text error;
	size_t size_bytes;
	bool has_stacks;

	if (!spool || !__register_atfork)
		return false;
	options_read();
	if (options.is_excluded) {
		arena_add_excluded_marker(spool);
		return false;
	}
	has_stacks = stack_start(transition->library);
	size_bytes = options.depth > 1 ? RANK_FILE_MAX_BYTES : RANK_FILE_BYTES;
	/* Only rank 0 complains, so that a run prints one line. The report tells of the other
	 * ranks. */
	if (sections_open_arena(spool, size_bytes, world, &error) < 0) {
		if (world.rank == 0)
			complain(NOT_PROFILING, error.text);
		return false;
	}
	if (!has_stacks && world.rank == 0)
		complain("profiling with depth=1", "libunwind.so.8 cannot be loaded");
	arena->rank = (uint32_t)world.rank;
	arena->size = (uint32_t)world.size;
	arena->start_unix_s = (uint64_t)time(NULL);
	arena->before_init = transition->before;
	arena->flags |= clock_uses_counter ? RANK_USES_COUNTER : 0;
	arena->flags |= getenv(TASK_ENV_WATCHER) ? RANK_IS_IN_SHARED_DIRECTORY : 0;
	((struct rank_head *)arena)->usage.progress =
		(struct rank_progress){.stall_ms = options.stall_ms, .cancels = options.cancels};
	abi_describe(arena->mpi, sizeof(arena->mpi));
	identity_describe(arena, transition->library);
	threads_start(transition->library);
	sampled_timing_start();
	site_times_start();
	excerpts_start();
	callers_start();
	sections_start(transition->library);
	return __register_atfork(NULL, NULL, stop_in_child, NULL) == 0;
}

/* MPI may start again, with a new session or after it has been unloaded. */
static bool reopen_rank_file(struct membership world)
{
	if (arena->rank != (uint32_t)world.rank || arena->size != (uint32_t)world.size) {
		complain(NOT_PROFILING, "MPI has started again in another world");
		return false;
	}
	store_shared(arena->checksum, 0);
	return true;
}

static bool prepare_recording(const struct transition *transition, word session)
{
	struct membership world;

	if (has_given_up || !abi_detect(transition->library, session, &world))
		return false;
	has_given_up = !(arena ? reopen_rank_file(world) : create_rank_file(transition, world));
	comms_start(world.size);
	sequence_start_world(world.size);
	return !has_given_up;
}

/* The program has unloaded its MPI without ending it, so the functions that we know are gone. */
static void forget_lost_library(void)
{
	if (active_library &&
	    loader_find_local(LOOKUP_LIBRARY_SYMBOL, active_library) != active_library)
		give_up();
}

/* A signal handler that ends MPI may have interrupted us while we held a lock. */
static bool may_make_transition(void)
{
	return !this_thread.is_in_transition && !this_thread.is_busy;
}

static struct transition no_transition(uint64_t origin)
{
	struct target target = lookup_target(origin);

	return (struct transition){.call.next = target.function, .library = target.library};
}

struct transition lifecycle_before_init(uint64_t origin, const word *frame)
{
	static bool has_clock;
	struct transition transition = no_transition(origin);
	PRESERVE_STATE;

	if (may_make_transition() && transition.library) {
		this_thread.is_in_transition = true;
		lock_take(&lock);
		forget_lost_library();
		if (!has_clock)
			clock_choose();
		has_clock = true;
		transition.kind =
			transition.library == active_library ? TRANSITION_INNER : TRANSITION_OUTER;
		lock_release(&lock);
	}
	if (transition.kind == TRANSITION_INNER) {
		transition.call = call_begin(origin, frame);
		return transition;
	}
	transition.origin = call_claim_origin(origin);
	if (!transition.origin)
		transition.origin = origin;
	if (transition.kind == TRANSITION_OUTER) {
		arena_add_starting_marker(getenv(TASK_ENV_SPOOL));
		watcher_ensure_running();
		transition.before = clock_read_pair();
	}
	return transition;
}

/* Starts the recording after the first Init has succeeded. The caller holds the lock. */
static void start_library(const struct transition *transition, uint64_t init_ticks, word session)
{
	struct rank_call_stats *stats;

	hiding_clear_weak_references();
	if (!active_library) {
		hiding_hide_symbols(transition->library);
		if (!prepare_recording(transition, session))
			return;
	} else if (active_library != transition->library) {
		return; /* a second MPI in one process */
	}
	stats = sites_find(transition->origin, 0);
	call_add(stats, init_ticks, 0);
	call_set_current(this_thread.record, stats);
	if (open_count++ > 0)
		return; /* another thread was quicker */
	bypass_check_at_start(transition->library);
	usage_start(transition->library);
	lookup_set_active(transition->library);
	interval_open();
	store_shared(arena->magic, RANK_FILE_MAGIC);
	watcher_ensure_running();
}

void lifecycle_after_init(const struct transition *transition, bool succeeded, word session)
{
	uint64_t init_ticks =
		transition->kind == TRANSITION_OUTER ? clock_ticks() - transition->before.ticks : 0;
	PRESERVE_STATE;

	if (transition->kind == TRANSITION_NONE)
		return;
	call_end_without_bytes(&transition->call);
	lock_take(&lock);
	if (succeeded && transition->kind == TRANSITION_INNER && open_count > 0) {
		open_count++;
		abi.is_serialized = false; /* each session has its own level */
	} else if (succeeded && transition->kind == TRANSITION_OUTER) {
		start_library(transition, init_ticks, session);
	}
	if (transition->kind == TRANSITION_OUTER)
		arena_remove_starting_marker();
	lock_release(&lock);
	this_thread.is_in_transition = false;
}

struct transition lifecycle_before_finalize(uint64_t origin, const word *frame)
{
	struct transition transition = no_transition(origin);
	PRESERVE_STATE;

	if (may_make_transition() && lookup_is_active(transition.library)) {
		this_thread.is_in_transition = true;
		lock_take(&lock);
		transition.kind = --open_count > 0 ? TRANSITION_INNER : TRANSITION_OUTER;
		store_shared(abi.has_finalized, true);
		if (transition.kind == TRANSITION_OUTER) {
			interval_close();
			usage_end();
			bypass_check_at_end(transition.library);
			lookup_set_active(NULL);
		}
		lock_release(&lock);
	}
	if (transition.kind == TRANSITION_INNER) {
		transition.call = call_begin(origin, frame);
		return transition;
	}
	transition.origin = call_claim_origin(origin);
	if (transition.kind == TRANSITION_OUTER) {
		transition.call.stats =
			sites_find(transition.origin ? transition.origin : origin, 0);
		transition.before.ticks = clock_ticks();
		/* An error handler may end MPI from within another call. */
		transition.call.thread = this_thread.record->in_call ? NULL : this_thread.record;
		if (transition.call.thread) {
			call_set_current(transition.call.thread, transition.call.stats);
			call_note_frame(transition.call.thread, frame);
			call_start_at(transition.call.thread, transition.before.ticks);
		}
	}
	return transition;
}

/* A call that is still in progress, on this thread or another, will yet write to the file. */
static bool has_no_call_in_progress(void)
{
	for (const struct rank_record *record = arena_next(NULL); record;
	     record = arena_next(record))
		if (record->kind == RANK_RECORD_THREAD &&
		    ((const struct rank_thread *)record)->in_call)
			return false;
	return true;
}

/* Counts the last Finalize, and seals the rank file with its checksum. The caller holds the
 * lock. */
static void end_library(const struct transition *transition, bool succeeded)
{
	if (transition->call.thread)
		transition->call.thread->in_call = 0;
	call_add(transition->call.stats,
		 rank_ticks_between(arena, transition->before.ticks, clock_ticks()), 0);
	if (open_count > 0 || has_given_up)
		return;
	if (!succeeded) {
		lookup_set_active(transition->library);
		interval_open();
	} else if (has_no_call_in_progress()) {
		arena->checksum = rank_file_checksum(arena);
	}
}

void lifecycle_after_finalize(const struct transition *transition, bool succeeded)
{
	PRESERVE_STATE;

	if (transition->kind == TRANSITION_NONE)
		return;
	if (transition->kind == TRANSITION_INNER)
		call_end_without_bytes(&transition->call);
	lock_take(&lock);
	if (transition->kind == TRANSITION_OUTER)
		end_library(transition, succeeded);
	open_count += !succeeded;
	lock_release(&lock);
	this_thread.is_in_transition = false;
}
