/* What the options `sample` and `trace` add to a rank file. Each has an annex of fixed size behind
 * the room for records. Like those, an annex can be read at any instant; the checksum leaves it
 * out.
 */
#pragma once

#include "common/rank_file.h"

struct rank_sections {
	struct rank_record record;
	uint32_t stacks, trace; /* their offsets in the file, or 0 */
};

enum {
	RANK_MAX_CODES = 128,
	RANK_MAX_NODES = 40000,
	/* The ranks of a run share these, in powers of two. Ranks beyond them keep no trace. */
	RANK_MAX_EVENTS_OF_RUN = 1 << 21,
	RANK_MIN_EVENTS = 1 << 8,
	RANK_MAX_EVENTS = 1 << 16,
};

/* An executable or a library in which a sample had a frame. */
struct rank_code {
	char id[RANK_MODULE_ID_BYTES];
	char path[444];
};

/* Besides the index of a code, a node may have one of these. */
enum {
	RANK_CODE_UNKNOWN = RANK_MAX_CODES, /* such as generated code */
	RANK_CODE_CUT,			    /* stands for outer frames that were not found */
	RANK_CODE_CALL, /* an MPI function; the offset is of its site's record */
};

/* A frame, in the tree of all sampled stacks. Node 0 is the root, and a parent comes first. */
struct rank_node {
	uint32_t parent;
	uint32_t code;
	uint64_t
		offset; /* of a return address, or 1 past the start of an interrupted instruction */
	uint64_t cpu_ns; /* of the samples whose stacks end here */
};

struct rank_stacks {
	uint32_t code_count, node_count;
	uint64_t cpu_ns; /* that the program has used meanwhile, sampled or not */
	struct rank_code codes[RANK_MAX_CODES];
	struct rank_node nodes[RANK_MAX_NODES];
} RANK_LINE_ALIGNED;

/* Profiles store these numbers too. */
enum rank_event_kind {
	RANK_EVENT_CALL,      /* with nothing more to tell */
	RANK_EVENT_POLLS,     /* the mark counts calls that followed each other closely */
	RANK_EVENT_MEETING,   /* no member left before all had come; they have the same mark */
	RANK_EVENT_SEND,      /* from here on, the mark is when the receive was posted, if any */
	RANK_EVENT_POST,      /* the peer may be RANK_PEER_ANY, and the tag RANK_TAG_ANY */
	RANK_EVENT_FOUND,     /* by a probe */
	RANK_EVENT_RECEIVE,   /* has completed */
	RANK_EVENT_WITHDRAWN, /* a receive was cancelled */
	RANK_EVENT_KINDS
};

enum rank_event_flag {
	RANK_EVENT_CONTINUES = 1 << 0,	 /* it is of the same call as its thread's last event */
	RANK_EVENT_FOLLOWS_GAP = 1 << 1, /* messages before it are missing */
	RANK_EVENT_UNFINISHED = 1 << 2,	 /* from the reporter: the call never returned */
};

enum {
	RANK_TAG_ANY = -1
};

/* A call, written when it returns. One that deals with several messages has an event for each. */
struct rank_event {
	uint64_t stamp; /* 1 more than the event's number; written last */
	uint64_t start_ticks, end_ticks;
	uint64_t mark;
	uint64_t bytes;
	uint32_t site;
	uint32_t comm; /* the same on all its members */
	uint32_t peer;
	int32_t tag;
	/* A channel is a communicator, a sender, a receiver and a tag. Each end counts the
	 * channel's messages from 1, also while it is paused. 0 if it has lost count. */
	uint32_t ordinal;
	uint16_t thread; /* the line of its record */
	uint8_t kind, flags;
};

_Static_assert(sizeof(struct rank_event) == RANK_LINE_BYTES, "an event is one line");

/* The first half of the slots keeps the first events, and the second is a ring of the latest. */
struct rank_trace {
	uint64_t next;	/* the number of the next event */
	uint64_t first; /* and of the first since a reset */
	uint64_t origin_ticks, origin_unix_ns;
	uint32_t slot_count;
	struct rank_event slots[] RANK_LINE_ALIGNED;
};

/* POSITION counts from the first event. */
static inline size_t rank_trace_slot(uint32_t slot_count, uint64_t position)
{
	uint32_t half = slot_count / 2;

	return position < half ? position : half + (position & (half - 1));
}

#define RANK_FILE_WITH_SECTIONS_MAX_BYTES                                                          \
	(RANK_FILE_MAX_BYTES + sizeof(struct rank_stacks) + sizeof(struct rank_trace) +            \
	 RANK_MAX_EVENTS * sizeof(struct rank_event))
