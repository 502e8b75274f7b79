/* Adds the sends, receives and collectives of a traced call to the events of the option `trace`
 * (see events.h). wrappers/trace_hooks.py says which MPI function calls which of these functions.
 *
 * The arguments are the program's own: a REQUEST is the address of an MPI_Request, a MESSAGE is the
 * address of an MPI_Message, and a STATUS is the address of an MPI_Status. Unless its comment says
 * otherwise, a function is called after the MPI call has succeeded. That holds for calls that are
 * not recorded too, so that the messages stay numbered while MPI_Pcontrol has paused the profile. A
 * message to or from MPI_PROC_NULL gets no event.
 *
 * The numbers pair a receive with its send (channels.h). Where "the counts of receives are lost",
 * all later receives of this process have the ordinal 0, which means unknown. util/base.h explains
 * HOT and `word`. */
#pragma once

#include "interposer/loading/abi.h"
#include "interposer/trace/channels.h"
#include "interposer/trace/events.h"

/* Where a message goes to, or may come from. The rank and the tag may be wildcards. */
struct envelope {
	word comm;
	int rank;
	int tag;
};

/* Makes an envelope of a wrapper's arguments, which are machine words. */
#define ENVELOPE(comm, rank, tag) ((struct envelope){comm, (int)(rank), (int)(tag)})

/* Room for an MPI_Status of any MPI. */
typedef uint64_t any_status[4];

/* Returns the status to pass to MPI, before the call: the program's STATUS, or SPARE if that is
 * MPI_STATUS_IGNORE. Only a status tells what a wildcard has matched. */
HOT word messages_status(word status, any_status spare)
{
	return status == abi.constants.status_ignore ? (word)spare : status;
}

/* Adds the event of a send, blocking or not. */
void messages_send(struct traced_call *traced, struct envelope to);

/* Adds the event of a blocking receive. STATUS tells what any wildcards have matched. */
void messages_receive(struct traced_call *traced, struct envelope from, word status);

/* Adds the event of posting a nonblocking receive, and remembers its REQUEST until it completes. */
void messages_post(struct traced_call *traced, struct envelope from, word request);

/* Adds the event of MPI_Probe or a relative, which has found the message in STATUS. MESSAGE is 0,
 * except for MPI_Mprobe and MPI_Improbe, which also count as posting the receive. */
void messages_probe(struct traced_call *traced, struct envelope from, word status, word message);

/* Remembers the ENVELOPE of a new persistent REQUEST for its starts. It adds no event. */
void messages_init_persistent(struct envelope envelope, bool is_send, word request);

/* Adds the event of a collective on COMM that no member can have left before all had entered. No
 * event is added if COMM has one member, or if its collectives have no ids, as on an
 * intercommunicator (messages/sequence.h). */
void messages_collective(struct traced_call *traced, word comm);

/* Adds the event of any other collective on COMM, if its instance has an id. */
void messages_other_collective(struct traced_call *traced, word comm);

/* Notes that the program is about to cancel REQUEST. It is called before MPI_Cancel. */
void messages_cancel(word request);

/* Starts to watch the COUNT request or message handles at HANDLES, before a call that may end or
 * replace them: what is known of them moves into TRACED. After the call, one of
 * messages_complete(), messages_start(), messages_move_to_request(), messages_free() and
 * messages_fail() must follow.
 *
 * Returns the statuses to pass to MPI. That is the program's STATUSES, unless the call
 * HAS_STATUSES, the program has passed MPI_STATUSES_IGNORE, and we need them. The result is then
 * memory of ours, which lasts for the call. */
word messages_watch(struct traced_call *traced, int count, word handles, bool has_statuses,
		    word statuses);

/* Adds an event for each watched receive that the call has completed or found cancelled, and goes
 * on remembering the handles that are still valid. COUNT handles have completed, and STATUSES has a
 * status for each. INDICES is the address of their indexes, or 0 if they are the first COUNT. */
void messages_complete(struct traced_call *traced, int count, word indices, word statuses);

/* Adds the event of a send or a posted receive for each watched persistent request that the call
 * has started. REQUESTS holds their handles after the call, which may be new. */
void messages_start(struct traced_call *traced, word requests);

/* Passes what is known of the watched message to the REQUEST with which MPI_Imrecv receives it. */
void messages_move_to_request(struct traced_call *traced, word request);

/* Forgets the watched request, which the call has freed. A receive in progress that the program had
 * cancelled gets a RANK_EVENT_CANCELLED. Any other receive in progress will complete unseen, so the
 * counts of receives are lost. */
void messages_free(struct traced_call *traced);

/* Goes on remembering the watched handles after a call that has failed. The call may have completed
 * any of them, so the counts of receives are lost. */
void messages_fail(struct traced_call *traced);
