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
	SITE_INDEX_SLOTS = 1 << SITE_INDEX_BITS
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
	void *scratch; /* working memory for a traced call, or NULL */
	size_t scratch_bytes;
	bool is_taken;
};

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
	/* The call site of the last poll, such as MPI_Test, that was not timed, or zeros: see
	 * recording/sampled_timing.h. */
	uint64_t polled_origin;
	struct rank_call_stats *polled_stats;
	struct rank_sampled_timing *polled_timing;
	/* The wrapper's stack frame for the call in progress, and the return address in that frame.
	 * Together they show whether a longjmp() has left the call. */
	const word *frame;
	word return_address;
	/* The start and the bytes of the latest recorded call. */
	uint64_t start_ticks, bytes;
	/* The call site of the last timed call, and all the thread's work up to that call, plus
	 * some constant: see recording/site_times.h. */
	const struct rank_call_stats *previous_stats;
	uint64_t work_clock_ticks;
	/* A call that takes at least this long leaves the hot path. The second is for polls. */
	uint64_t min_cold_ticks, min_cold_poll_ticks;
	/* An excerpt may begin at a message or a collective whose number, with these bits added,
	 * has all bits set: see recording/excerpts.h. due_message is the number of such a message.
	 */
	uint32_t message_bits, collective_bits, due_message;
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
