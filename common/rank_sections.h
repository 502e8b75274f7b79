/* The two optional sections of a rank file, the memory-mapped file in which one rank keeps its
 * statistics (see rank_file.h). They hold the stack samples of the option `sample`, and the events
 * of the option `trace`. Each section has a fixed size, and lies behind the room for records. Like
 * the records, a section can be read at any instant. The file's checksum does not cover the
 * sections.
 *
 * A run is one MPI_COMM_WORLD of a job. The reporter is the program `mpi-profile`, which reads the
 * file. A poll is a call such as MPI_Test or MPI_Iprobe. Times are in ticks of the rank's clock. */
#pragma once

#include "common/rank_file.h"

/* The record that tells where in the file the sections are. An absent one has the offset 0. */
struct rank_sections {
	struct rank_record record;
	uint32_t stacks, trace; /* the offsets of struct rank_stacks and struct rank_trace */
};

enum {
	RANK_MAX_STACK_MODULES = 128,
	RANK_MAX_NODES = 40000,
	/* The ranks of a run share this many slots for events. Each rank gets the same power of
	 * two, from RANK_MIN_EVENTS to RANK_MAX_EVENTS. Ranks for which no slots are left keep no
	 * trace. */
	RANK_MAX_EVENTS_OF_RUN = 1 << 21,
	RANK_MIN_EVENTS = 1 << 8,
	RANK_MAX_EVENTS = 1 << 16,
};

/* An executable or a library in which a stack sample had a frame. */
struct rank_stack_module {
	char id[RANK_MODULE_ID_BYTES]; /* as in struct rank_module */
	char path[444];
};

/* The values that a node of the tree (struct rank_node) may have in the place of a module's
 * index. */
enum {
	RANK_NODE_UNKNOWN = RANK_MAX_STACK_MODULES, /* a frame in no known module */
	RANK_NODE_CUT,	/* stands for outer frames that were not found */
	RANK_NODE_CALL, /* an MPI function; the node's offset is that of its struct rank_site */
};

/* A frame in the calling-context tree of all sampled stacks. Node 0 is the root, which stands for
 * no frame, and a parent always comes before its children. */
struct rank_node {
	uint32_t parent; /* the index of the caller's node */
	uint32_t module; /* the index of a module of the section, or a special value */
	/* The offset in the module of a return address, or 1 past the start of an interrupted
	 * instruction. It is 0 for RANK_NODE_UNKNOWN and RANK_NODE_CUT. */
	uint64_t offset;
	uint64_t cpu_ns; /* the CPU time of the samples whose innermost frame this is */
};

/* The section of the option `sample`. */
struct rank_stacks {
	uint32_t module_count, node_count;
	/* The CPU time of all the program's threads while the sampler has run, sampled or not. */
	uint64_t cpu_ns;
	struct rank_stack_module modules[RANK_MAX_STACK_MODULES];
	struct rank_node nodes[RANK_MAX_NODES];
} RANK_LINE_ALIGNED;

/* What an event tells of its call. Profiles store these numbers, so they must not change. */
enum rank_event_kind {
	RANK_EVENT_CALL,       /* a call with nothing more to tell */
	RANK_EVENT_POLLS,      /* polls at one call site that followed each other closely */
	RANK_EVENT_COLLECTIVE, /* a collective that no member left before all had entered */
	RANK_EVENT_SEND,       /* a send; this and all later kinds describe a message */
	RANK_EVENT_POST,       /* a posted receive, perhaps of RANK_PEER_ANY or RANK_TAG_ANY */
	RANK_EVENT_PROBE,      /* MPI_Probe or a relative has found a message */
	RANK_EVENT_RECEIVE,    /* a receive has completed */
	RANK_EVENT_CANCELLED,  /* a receive was cancelled */
	RANK_EVENT_KINDS
};

enum rank_event_flag {
	RANK_EVENT_CONTINUES = 1 << 0,	 /* the thread's previous event is of the same call */
	RANK_EVENT_FOLLOWS_GAP = 1 << 1, /* the trace lacks messages before this event */
	RANK_EVENT_UNFINISHED = 1 << 2,	 /* set by the reporter: the call never returned */
};

enum {
	RANK_TAG_ANY = -1
};

/* One call in a trace, written when the call returns. A call that deals with several messages has
 * an event for each. */
struct rank_event {
	/* The event's number plus 1; written last, so it shows that the rest is valid. */
	uint64_t serial;
	uint64_t start_ticks, end_ticks;
	/* The meaning depends on the kind. For RANK_EVENT_POLLS, it is the number of calls. For
	 * a collective, it is the id of the instance, which is the same on
	 * all members. For the kinds after RANK_EVENT_SEND, it is the time at which the receive was
	 * posted, in ticks. Otherwise it is 0. */
	uint64_t detail;
	uint64_t bytes; /* what the rank hands to MPI; 0 for the kinds after RANK_EVENT_SEND */
	uint32_t site;	/* the offset of the call's struct rank_site */
	/* An id of a message's communicator that is the same on all its members. It is 0 for an
	 * intercommunicator or an unknown one. `comm`, `peer` and `tag` are all 0 in the
	 * kinds before RANK_EVENT_SEND. */
	uint32_t comm;
	uint32_t peer; /* see RANK_PEER_FIRST; it has no direction */
	int32_t tag;
	/* The message's number in its channel. It is 0 if the number is not known, and for a posted
	 * or a cancelled receive. A channel is a communicator, a sender, a receiver and a tag. Each
	 * end counts the channel's messages from 1, also while its profile is paused, so that the
	 * reporter can pair a receive with its send. For a collective whose instance has an id, it
	 * is the number of members. */
	uint32_t ordinal;
	uint16_t thread;     /* the offset of the thread's record, divided by RANK_LINE_BYTES */
	uint8_t kind, flags; /* an enum rank_event_kind, and bits of enum rank_event_flag */
};

_Static_assert(sizeof(struct rank_event) == RANK_LINE_BYTES, "an event is one line");

/* The section of the option `trace`. The first half of the slots keeps the first events, and the
 * second half is a ring buffer of the latest. */
struct rank_trace {
	uint64_t next;	/* the number of the next event */
	uint64_t first; /* the number of the first event since MPI_Pcontrol(2), or 0 */
	uint64_t origin_ticks, origin_unix_ns; /* one instant, in ticks and on the wall clock */
	uint32_t slot_count;		       /* a power of two */
	struct rank_event slots[] RANK_LINE_ALIGNED;
};

/* Returns the index of the slot for the event at POSITION, which is its number less `first`. */
static inline size_t rank_trace_slot(uint32_t slot_count, uint64_t position)
{
	uint32_t half = slot_count / 2;

	return position < half ? position : half + (position & (half - 1));
}

/* The size of the largest rank file, with both sections. */
#define RANK_FILE_WITH_SECTIONS_MAX_BYTES                                                          \
	(RANK_FILE_MAX_BYTES + sizeof(struct rank_stacks) + sizeof(struct rank_trace) +            \
	 RANK_MAX_EVENTS * sizeof(struct rank_event))
