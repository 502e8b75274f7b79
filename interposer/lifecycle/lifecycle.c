#include "interposer/lifecycle/lifecycle.h"

#include <stdlib.h>
#include <time.h>

#include "common/launch.h"
#include "interposer/lifecycle/bypass.h"
#include "interposer/lifecycle/interval.h"
#include "interposer/lifecycle/sections.h"
#include "interposer/lifecycle/watcher.h"
#include "interposer/loading/abi.h"
#include "interposer/loading/hiding.h"
#include "interposer/loading/loader.h"
#include "interposer/loading/weak.h"
#include "interposer/messages/comms.h"
#include "interposer/messages/sequence.h"
#include "interposer/rank_file/identity.h"
#include "interposer/recording/sampled_timing.h"
#include "interposer/recording/stack.h"
#include "interposer/util/complain.h"
#include "interposer/util/options.h"
#include "interposer/util/system.h"

/* What pthread_atfork() is made of. Weak, so that the library loads under musl too. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
extern int __register_atfork(void (*)(void), void (*)(void), void (*)(void), void *)
	__attribute__((weak));

static struct lock lock;
static unsigned holder_count; /* the world model, and each open session */
static bool has_given_up;

static void give_up(void)
{
	has_given_up = true;
	holder_count = 0;
	window_abandon();
	lookup_set_live(NULL);
}

static void stop_in_child(void)
{
	give_up();
	lock_release(&lock);
	arena_detach();
}

static bool create_rank_file(const struct turn *turn, struct membership world)
{
	const char *spool = getenv(LAUNCH_SPOOL_VARIABLE);
	struct message error;
	size_t size_bytes;
	bool has_stacks;

	if (!spool || !__register_atfork)
		return false;
	options_read();
	if (options.is_excluded) {
		arena_mark_excluded(spool);
		return false;
	}
	has_stacks = stack_start(turn->library);
	size_bytes = options.depth > 1 ? RANK_FILE_MAX_BYTES : RANK_FILE_BYTES;
	/* One line for the run, not one a rank; the report tells of the others. */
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
	arena->before_init = turn->before;
	arena->flags |= clock_uses_counter ? RANK_USES_COUNTER : 0;
	arena->flags |= getenv(LAUNCH_WATCHER_VARIABLE) ? RANK_IS_IN_SHARED_DIRECTORY : 0;
	abi_describe(arena->mpi, sizeof(arena->mpi));
	identity_describe(arena, turn->library);
	threads_start(turn->library);
	quick_start();
	sections_start(turn->library);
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

static bool prepare_recording(const struct turn *turn, word session)
{
	struct membership world;

	if (has_given_up || !abi_detect(turn->library, session, &world))
		return false;
	has_given_up = !(arena ? reopen_rank_file(world) : create_rank_file(turn, world));
	comms_start(world.size);
	series_start(world.size);
	return !has_given_up;
}

/* The program has unloaded its MPI without ending it, so the functions that we know are gone. */
static void forget_lost_library(void)
{
	if (live_library && loader_find_below(LOOKUP_LIBRARY_MARK, live_library) != live_library)
		give_up();
}

/* A signal handler that ends MPI may have interrupted us while we held a lock. */
static bool may_turn(void)
{
	return !this_thread.is_turning && !this_thread.is_busy;
}

static struct turn inner_turn(uint64_t origin)
{
	struct target target = lookup_target(origin);

	return (struct turn){.call.next = target.function, .library = target.library};
}

struct turn lifecycle_before_init(uint64_t origin, const word *frame)
{
	static bool has_clock;
	struct turn turn = inner_turn(origin);
	KEEP_STATE;

	if (may_turn() && turn.library) {
		this_thread.is_turning = true;
		lock_take(&lock);
		forget_lost_library();
		if (!has_clock)
			clock_choose();
		has_clock = true;
		turn.kind = turn.library == live_library ? TURN_ORDINARY : TURN_OUTER;
		lock_release(&lock);
	}
	if (turn.kind == TURN_ORDINARY) {
		turn.call = call_begin(origin, frame);
		return turn;
	}
	turn.origin = call_claim_origin(origin);
	if (!turn.origin)
		turn.origin = origin;
	if (turn.kind == TURN_OUTER) {
		arena_mark_starting(getenv(LAUNCH_SPOOL_VARIABLE));
		watcher_summon();
		turn.before = clock_read_pair();
	}
	return turn;
}

/* Call with the lock. */
static void start_library(const struct turn *turn, uint64_t init_ticks, word session)
{
	struct rank_call_stats *stats;

	weak_clear_references();
	if (!live_library) {
		hiding_match(turn->library);
		if (!prepare_recording(turn, session))
			return;
	} else if (live_library != turn->library) {
		return; /* a second MPI in one process */
	}
	stats = sites_find(turn->origin, 0);
	call_add(stats, init_ticks, 0);
	call_announce(this_thread.record, stats);
	if (holder_count++ > 0)
		return; /* another thread was quicker */
	bypass_look_at_start(turn->library);
	lookup_set_live(turn->library);
	window_open();
	store_shared(arena->magic, RANK_FILE_MAGIC);
	watcher_summon();
}

void lifecycle_after_init(const struct turn *turn, bool succeeded, word session)
{
	uint64_t init_ticks = turn->kind == TURN_OUTER ? clock_ticks() - turn->before.ticks : 0;
	KEEP_STATE;

	if (turn->kind == TURN_INNER)
		return;
	call_end_without_bytes(&turn->call);
	lock_take(&lock);
	if (succeeded && turn->kind == TURN_ORDINARY && holder_count > 0) {
		holder_count++;
		abi.has_one_caller = false; /* each session has its own level */
	} else if (succeeded && turn->kind == TURN_OUTER) {
		start_library(turn, init_ticks, session);
	}
	if (turn->kind == TURN_OUTER)
		arena_unmark_starting();
	lock_release(&lock);
	this_thread.is_turning = false;
}

struct turn lifecycle_before_finalize(uint64_t origin, const word *frame)
{
	struct turn turn = inner_turn(origin);
	KEEP_STATE;

	if (may_turn() && lookup_is_live(turn.library)) {
		this_thread.is_turning = true;
		lock_take(&lock);
		turn.kind = --holder_count > 0 ? TURN_ORDINARY : TURN_OUTER;
		store_shared(abi.has_lost_world, true);
		if (turn.kind == TURN_OUTER) {
			window_close();
			bypass_look_at_end(turn.library);
			lookup_set_live(NULL);
		}
		lock_release(&lock);
	}
	if (turn.kind == TURN_ORDINARY) {
		turn.call = call_begin(origin, frame);
		return turn;
	}
	turn.origin = call_claim_origin(origin);
	if (turn.kind == TURN_OUTER) {
		turn.call.stats = sites_find(turn.origin ? turn.origin : origin, 0);
		turn.before.ticks = clock_ticks();
		/* An error handler may end MPI from within another call. */
		turn.call.thread = this_thread.record->in_call ? NULL : this_thread.record;
		if (turn.call.thread) {
			call_announce(turn.call.thread, turn.call.stats);
			call_note_frame(frame);
			call_start(turn.call.thread, turn.before.ticks);
		}
	}
	return turn;
}

/* A call that is still in progress, on this thread or another, will yet write to the file. */
static bool is_at_rest(void)
{
	for (const struct rank_record *record = arena_next(NULL); record;
	     record = arena_next(record))
		if (record->kind == RANK_RECORD_THREAD &&
		    ((const struct rank_thread *)record)->in_call)
			return false;
	return true;
}

/* Call with the lock. */
static void end_library(const struct turn *turn, bool succeeded)
{
	if (turn->call.thread)
		turn->call.thread->in_call = 0;
	call_add(turn->call.stats, rank_ticks_between(arena, turn->before.ticks, clock_ticks()), 0);
	if (holder_count > 0 || has_given_up)
		return;
	if (!succeeded) {
		lookup_set_live(turn->library);
		window_open();
	} else if (is_at_rest()) {
		arena->checksum = rank_file_checksum(arena);
	}
}

void lifecycle_after_finalize(const struct turn *turn, bool succeeded)
{
	KEEP_STATE;

	if (turn->kind == TURN_INNER)
		return;
	if (turn->kind == TURN_ORDINARY)
		call_end_without_bytes(&turn->call);
	lock_take(&lock);
	if (turn->kind == TURN_OUTER)
		end_library(turn, succeeded);
	holder_count += !succeeded;
	lock_release(&lock);
	this_thread.is_turning = false;
}
