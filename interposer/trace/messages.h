/* What a trace tells of messages. trace_hooks.py says which call does which of these.
 *
 * The arguments are the program's own. All but messages_watch...() come after a call that has
 * succeeded, recorded or not. */
#pragma once

#include "interposer/loading/abi.h"
#include "interposer/trace/channels.h"
#include "interposer/trace/events.h"

/* Where a message goes to, or may come from. */
struct envelope {
	word comm;
	int rank;
	int tag;
};

#define ENVELOPE(comm, rank, tag) ((struct envelope){comm, (int)(rank), (int)(tag)})

/* Room for the status of any MPI. */
typedef uint64_t any_status[4];

/* Only a status tells what a wildcard has matched. */
HOT word messages_status(word status, any_status spare)
{
	return status == abi.constants.status_ignore ? (word)spare : status;
}

void messages_send(struct traced_call *traced, struct envelope to);
void messages_receive(struct traced_call *traced, struct envelope from, word status);
void messages_post(struct traced_call *traced, struct envelope from, word request);
/* MESSAGE is the address of the handle that a matched probe has made, or 0. */
void messages_probe(struct traced_call *traced, struct envelope from, word status, word message);
void messages_init_persistent(struct envelope envelope, bool is_send, word request);
void messages_collective(struct traced_call *traced, word comm);
void messages_cancel(word request);

/* Ahead of a call that may end or replace COUNT handles. Returns what to pass as its STATUSES, if
 * it HAS_STATUSES. */
word messages_watch(struct traced_call *traced, int count, word handles, bool has_statuses,
		    word statuses);

/* What has become of those. STATUSES holds COUNT, which are of the handles at INDICES, or of the
 * first ones if that is 0. */
void messages_complete(struct traced_call *traced, int count, word indices, word statuses);
void messages_start(struct traced_call *traced, word requests);
void messages_move_to_request(struct traced_call *traced, word request);
void messages_free(struct traced_call *traced);
/* The call has failed, and may have completed any of them. */
void messages_fail(struct traced_call *traced);
