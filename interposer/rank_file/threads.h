/* The state that the interposer (this preloaded library) keeps for each thread that calls MPI.
 *
 * A thread holds a thread slot, which has the thread's record in the rank file, the memory-mapped
 * file of this rank's statistics. The slot also has hash tables of the thread's call sites (MPI
 * functions, each called from one place) and of its peers (the ranks that it exchanges messages
 * with). No other thread updates a slot, so counting a call needs no lock. Other source files keep
 * their thread-local variables in `this_thread` too, so that one address reaches them all.
 * util/base.h explains INTERNAL and `word`. */
#pragma once

#include "common/rank_file.h"
#include "interposer/util/base.h"

enum {
	SITE_INDEX_BITS = 12,
	SITE_INDEX_SLOTS = 1 << SITE_INDEX_BITS,
	CACHE_HASHES = 256,
	CACHE_ENTRIES = 1024, /* only the entries (loading/entry.h) below this are ever cached */
};

/* The start of a thread's call cache: see recording/call_cache.h. */
struct call_cache_index {
	uint64_t no_caller; /* an empty position leads here, and so matches no call */
	bool has_calls;
	uint16_t offsets[CACHE_HASHES + CACHE_ENTRIES]; /* of the cached calls, from this struct */
};

/* A thread slot, which one thread holds at a time. When that thread exits, the next new thread
 * carries on with the slot's statistics, so the memory needed depends only on how many threads run
 * at once. */
struct thread_slot {
	struct rank_thread *record;
	/* A hash table of the call sites, with linear probing. Each element is the number of the
	 * cache line in the rank file at which a site's statistics lie. An empty element is 0, and
	 * thus points at the file's magic number, which is no site's key, and a hit takes one
	 * comparison. */
	uint16_t *index;
	unsigned site_count;
	/* A hash table of the peers, whose elements are offsets in the rank file, divided by the
	 * size of a struct rank_traffic. It is NULL until the first message. */
	uint16_t *peer_index;
	struct rank_traffic_table *last_table; /* the table that gets the next peer's row */
	unsigned peer_count;
	/* The row that all new peers share once no row can be added; NULL until then. */
	struct rank_traffic *overflow_traffic;
	struct call_cache_index *cache_index; /* NULL until the first call is cached */
	void *scratch;			      /* working memory for a traced call, or NULL */
	size_t scratch_bytes;
	bool is_taken;
};

/* What a wrapper needs of its thread around every call. It lies in the rank file directly before
 * the thread's record, so that one register reaches both. */
struct hot_state {
	struct rank_record record;
	/* Whether the record's is_stale has been set. The call cache may overwrite that. */
	bool is_stale;
	/* An excerpt may begin at a message or a collective whose number has none of these bits:
	 * see recording/excerpts.h. */
	uint32_t message_mask, collective_mask;
	/* The wrapper's stack frame for the call in progress, and the return address in that frame.
	 * Together they show whether a longjmp() has left the call. */
	const word *frame;
	word return_address;
	/* The call site of the last timed call, and all the thread's work up to that call, plus
	 * some constant: see recording/site_times.h. */
	const struct rank_call_stats *previous_stats;
	uint64_t work_clock_ticks;
	/* A cached call that ends then or later is an unusual one. The second is for polls. */
	uint64_t cached_until_ticks, cached_poll_until_ticks;
} RANK_LINE_ALIGNED;

/* Returns the state that belongs to the record THREAD. */
HOT struct hot_state *hot_state_of(const struct rank_thread *thread)
{
	return (struct hot_state *)thread - 1;
}

/* The thread-local variables. An origin (see loading/entry.h) is a symbol and a return address. */
struct thread_state {
	/* The origin of the Fortran call whose binding is about to call the C function, or 0.
	 * wrappers/relays.S relies on this being the first member. */
	uint64_t fortran_origin;
	/* The slot's index of call sites, or NULL if the thread may not use the hot path of
	 * recording/call.h. */
	const uint16_t *hot_index;
	/* The thread's record, or NULL until its first call. While the record's in_call is set, any
	 * call that MPI or its callbacks make counts as part of the outer call. */
	struct rank_thread *record;
	const uint16_t *peer_index; /* the slot's index of peers, once this thread has used it */
	struct comm *last_comm;	    /* the communicator that the thread last looked up, or NULL */
	/* The slot's call cache, or else an empty one, and how many more calls may miss it before
	 * one is added. */
	struct call_cache_index *cache_index;
	int calls_until_caching;
	/* The start and the bytes of the latest recorded call. */
	uint64_t start_ticks, bytes;
	/* A call that takes at least this long leaves the hot path. The second is for polls. */
	uint64_t min_cold_ticks, min_cold_poll_ticks;
	uint32_t due_message; /* the number of a message at which an excerpt may begin, or 0 */
	/* The stack frame of the traced call in progress, or NULL, and the return address in it. */
	const word *traced_frame;
	word traced_return_address;
	/* The last result of call_key_by_stack(), and the two origins that the call had before. */
	uint64_t stack_key, true_origin, true_fortran_origin;
	/* The name of a region and its length, from a Fortran MPI_Pcontrol that has not reached C's
	 * yet. The address is 0 otherwise. */
	word fortran_region, fortran_region_bytes;
	struct thread_slot *slot; /* NULL before the first call, and if no slot was to be had */
	bool is_busy; /* inside the interposer's own work, during which nothing is recorded */
	bool is_in_transition; /* inside a call that starts or ends MPI */
};

/* The calling thread's own state. */
extern INTERNAL THREAD_LOCAL struct thread_state this_thread;

/* Gives the calling thread the first slot for good, and starts the thread's timeline (timeline.h).
 * LIBRARY is an address in the MPI, which this thread has started. This is called once, when the
 * rank file is new. */
void threads_start(const void *library);

/* Returns whether the calling thread holds the first slot, and so is the one that started MPI. */
bool threads_is_first(void);

/* Gives the calling thread a slot until it exits, and sets this_thread.record. If no slot is to be
 * had, this_thread.slot stays NULL, and the record is a private one outside the rank file. This
 * takes arena_lock(). */
void threads_join(void);

/* Sets the least length at which the calling thread's calls leave the hot path: POLL_TICKS for
 * polls, and TICKS for the others. It must be called again when the record's next_update_ticks has
 * changed. */
HOT void threads_set_min_cold_ticks(uint64_t ticks, uint64_t poll_ticks)
{
	struct hot_state *state = hot_state_of(this_thread.record);
	uint64_t update_ticks = this_thread.record->next_update_ticks;

	this_thread.min_cold_ticks = ticks;
	this_thread.min_cold_poll_ticks = poll_ticks;
	state->cached_until_ticks = ticks ? update_ticks : 0;
	state->cached_poll_until_ticks = poll_ticks ? update_ticks : 0;
}

/* Counts the calls of threads_forget_cached_calls(). */
extern INTERNAL unsigned threads_cache_epoch;

/* Empties the call caches of all threads. It takes no lock, and a call that is in progress ends as
 * if it were still cached. */
void threads_forget_cached_calls(void);
