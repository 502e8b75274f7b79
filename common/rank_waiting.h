/* The records of a rank file (rank_file.h) from which the reporter works out who has waited for
 * whom, and from where a call site was reached. They cover only the main thread, which is the one
 * that started MPI. A call site is an MPI function called from one place, and work is the time
 * outside MPI. A call site's "line" is the offset of its record, divided by RANK_LINE_BYTES; 0 is
 * none. */
#pragma once

#include "common/rank_file.h"

/* A call is long if it takes at least RANK_LONG_CALL_NS. The first class of long calls starts
 * there, and each further one at RANK_LONG_CLASS_FACTOR times the one before. */
enum {
	RANK_LONG_CALL_NS = 16000,
	RANK_LONG_CLASS_FACTOR = 8,
	RANK_LONG_CLASSES = 5,
};

/* More figures of the call site whose record follows this one directly. */
struct rank_site_times {
	struct rank_record record;
	/* The line of the call site that most of the work before this one has followed, by a
	 * majority vote. lead_ticks is its lead in that vote. */
	uint16_t previous_line;
	uint8_t is_poll; /* the function only asks whether something has happened */
	uint64_t lead_ticks;
	/* The work between each call and the thread's call before it. It may be slightly negative
	 * if the times of some calls were estimated. */
	int64_t work_before_ticks;
	uint64_t long_ticks[RANK_LONG_CLASSES]; /* the time of the long calls, by their class */
};

_Static_assert(sizeof(struct rank_site_times) == RANK_LINE_BYTES, "the site follows directly");

/* An excerpt is an unbroken series of the main thread's calls. Ranks try to keep excerpts of the
 * same stretches of the run: interposer/recording/excerpts.h says how.
 *
 * Each call takes two words. The first is its start in ticks, and the second is made by
 * rank_excerpt_call(). One word from rank_excerpt_link() follows for each of the call's peers, or
 * for its instance of a collective. */
struct rank_excerpt {
	struct rank_record record;
	uint16_t word_count;
	uint16_t previous_line;	    /* of the call before the first; 0 if that is unknown */
	uint32_t is_open;	    /* the thread has made no call that the excerpt lacks since */
	uint64_t work_before_ticks; /* before the first call; 0 if that is unknown */
	uint64_t words[];
};

/* This bit marks a link, and is never set in the first word of a call. */
#define RANK_EXCERPT_LINK (UINT64_C(1) << 63)
/* This bit of a call's second word marks a series of short polls, from the start of the first to
 * the end of the last. The call site is that of the first. */
#define RANK_EXCERPT_POLLS (UINT64_C(1) << 16)
#define RANK_EXCERPT_TICKS_SHIFT 17

/* Returns the second word of a call that has taken TICKS at the call site with this LINE. */
static inline uint64_t rank_excerpt_call(uint16_t line, uint64_t ticks)
{
	uint64_t max_ticks = UINT64_MAX >> RANK_EXCERPT_TICKS_SHIFT;

	return (ticks < max_ticks ? ticks : max_ticks) << RANK_EXCERPT_TICKS_SHIFT | line;
}

/* Returns the word for a link to PEER, with its direction. NUMBER is how many messages the thread
 * has posted in that direction with that peer, of which the lower 31 bits are kept. For
 * RANK_PEER_COLLECTIVE it is the number of members, or 0 in a call that only waits. */
static inline uint64_t rank_excerpt_link(uint32_t peer, uint32_t number)
{
	return RANK_EXCERPT_LINK | (uint64_t)number << 32 | peer;
}

/* Returns how many words fit in EXCERPT. */
static inline size_t rank_excerpt_capacity(const struct rank_excerpt *excerpt)
{
	return (excerpt->record.size_bytes - sizeof(*excerpt)) / sizeof(*excerpt->words);
}

enum {
	RANK_MAX_CALLER_NODES = 760
};

/* A frame in the tree of the sampled call stacks. The outermost frames are the roots, and a parent
 * always comes before its children. */
struct rank_caller_node {
	uint16_t parent; /* the caller's index plus 1, or 0 */
	/* The offset of a record, divided by RANK_LINE_BYTES. It is that of a module, or 0 for
	 * unknown code. In a leaf, it is the line of the call site that the stack has led to. */
	uint16_t line;
	uint32_t sample_count; /* only in a leaf */
	/* In a leaf, this is the time for which its samples stand, in ticks. Otherwise it is as in
	 * struct rank_frame. */
	uint64_t value;
};

struct rank_callers {
	struct rank_record record;
	uint32_t count;
	struct rank_caller_node nodes[RANK_MAX_CALLER_NODES];
};
