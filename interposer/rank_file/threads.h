/* What each thread records into. */
#pragma once

#include "common/rank_file.h"
#include "interposer/util/base.h"

enum {
	SITE_INDEX_BITS = 12,
	SITE_INDEX_SLOTS = 1 << SITE_INDEX_BITS
};

/* A record in the file, and the sites that go with it. One thread holds it at a time, and the next
 * thread carries on with its figures, so memory depends only on how many run at once. */
struct thread_slot {
	struct rank_thread *record;
	/* A hash table of the sites, with linear probing. A slot holds the line of the arena at
	 * which the tally lies. An empty slot thus points at the file's magic number, which is no
	 * site's key, and a hit takes one comparison. */
	uint16_t *index;
	unsigned site_count;
	/* The same for the peers, whose slots count in rows; NULL until the first message. */
	uint16_t *peer_index;
	struct rank_traffic_table *last_table;
	unsigned peer_count;
	struct rank_traffic *overflow_traffic; /* the row for all further peers, once it is full */
	void *scratch;			       /* for traced calls */
	size_t scratch_bytes;
	bool is_taken;
};

struct thread_state {
	/* The origin of the Fortran call that is on its way to its C twin, or 0. */
	uint64_t fortran_origin;
	/* The seat's index, while the hot path may be used. */
	const uint16_t *hot_index;
	/* NULL until the thread's first call. While its in_call is set, calls that MPI or its
	 * callbacks make are part of the outer one. */
	struct rank_thread *record;
	const uint16_t *peer_index; /* the seat's, once the thread has used it */
	struct comm *last_comm;	    /* the one that it last looked up, or NULL */
	/* The site of its last poll that was not timed: see quick.h. */
	uint64_t polled_origin;
	struct rank_call_stats *polled_stats;
	struct rank_sampled_timing *polled_timing;
	/* The wrapper's frame for the call in progress, and the return address that it holds. */
	const word *frame;
	word return_address;
	/* For a trace: the start and the payload of the latest recorded call, and the frame of the
	 * traced call in progress, as above. */
	uint64_t start_ticks, bytes;
	const word *traced_frame;
	word traced_return_address;
	/* The last key of call_key_by_stack(), and what that call had come with. */
	uint64_t stack_key, true_origin, true_fortran_origin;
	struct thread_slot *slot; /* NULL also if there was none to be had */
	bool is_busy;		  /* with our own work, during which nothing is recorded */
	bool is_in_transition;	  /* in a call that starts or ends MPI */
};

extern INTERNAL THREAD_LOCAL struct thread_state this_thread;

/* Gives the calling thread, which has started LIBRARY, the first seat for good. */
void threads_start(const void *library);

bool threads_is_first(void);

/* Gives the calling thread a record, and a seat if there is one, until it exits. */
void threads_join(void);
