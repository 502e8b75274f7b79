#include "interposer/trace/messages.h"

#include "interposer/messages/requests.h"
#include "interposer/messages/sequence.h"
#include "interposer/trace/pending.h"

static bool has_cancelled;

HOT uint32_t peer_of(word comm, int rank)
{
	uint32_t peer = comms_cached_peer(comm, rank);

	return likely(peer != COMMS_NOT_CACHED) ? peer : comms_peer(comm, rank);
}

HOT struct pending pending_of(struct envelope envelope)
{
	if (envelope.rank == abi.constants.proc_null)
		return (struct pending){0};
	return (struct pending){
		.comm = envelope.comm,
		.comm_id = sequence_comm_id(envelope.comm),
		.peer = peer_of(envelope.comm, envelope.rank),
		.tag = envelope.tag < 0 ? RANK_TAG_ANY : envelope.tag,
	};
}

HOT void add(struct traced_call *traced, enum rank_event_kind kind, const struct pending *pending,
	     uint64_t bytes)
{
	struct rank_event event;

	event.kind = kind;
	event.detail = pending->posted_ticks;
	event.bytes = bytes;
	event.comm = pending->comm_id;
	event.peer = pending->peer;
	event.tag = pending->tag;
	event.ordinal = kind == RANK_EVENT_POST || kind == RANK_EVENT_CANCELLED
				? 0
				: channels_ordinal(&event);
	events_add(traced, &event);
}

void messages_send(struct traced_call *traced, struct envelope to)
{
	struct pending pending = pending_of(to);

	if (pending.peer)
		add(traced, RANK_EVENT_SEND, &pending, this_thread.bytes);
}

/* Puts what STATUS tells in the place of wildcards. */
HOT void resolve(struct pending *pending, word status)
{
	const int *fields = (const int *)(status + abi.constants.status_source_offset);

	if (pending->peer == RANK_PEER_ANY)
		pending->peer =
			fields[0] < 0 ? RANK_PEER_UNKNOWN : peer_of(pending->comm, fields[0]);
	if (pending->tag == RANK_TAG_ANY)
		pending->tag = fields[1];
}

HOT struct pending posted_now(struct envelope from)
{
	struct pending pending = pending_of(from);

	pending.posted_ticks = events_call_ticks();
	return pending;
}

void messages_receive(struct traced_call *traced, struct envelope from, word status)
{
	struct pending pending = posted_now(from);

	if (!pending.peer)
		return;
	resolve(&pending, status);
	add(traced, RANK_EVENT_RECEIVE, &pending, 0);
}

HOT void post(struct traced_call *traced, const struct pending *pending, word handle)
{
	pending_put(handle, pending);
	add(traced, RANK_EVENT_POST, pending, 0);
}

void messages_post(struct traced_call *traced, struct envelope from, word request)
{
	struct pending pending = posted_now(from);

	if (pending.peer)
		post(traced, &pending, abi_handle_at(request, 0));
}

void messages_probe(struct traced_call *traced, struct envelope from, word status, word message)
{
	struct pending pending = posted_now(from);

	if (!pending.peer)
		return;
	resolve(&pending, status);
	add(traced, RANK_EVENT_PROBE, &pending, 0);
	if (message)
		post(traced, &pending, abi_handle_at(message, 0));
}

void messages_init_persistent(struct envelope envelope, bool is_send, word request)
{
	struct pending pending = pending_of(envelope);

	pending.is_persistent = true;
	pending.is_send = is_send;
	pending_put(abi_handle_at(request, 0), &pending);
}

void messages_collective(struct traced_call *traced, word comm)
{
	const struct sequence *sequence = sequence_of(comm & abi.handle_mask);

	if (sequence && sequence->members > 1)
		events_add(traced, &(struct rank_event){.kind = RANK_EVENT_COLLECTIVE,
							.detail = sequence->last_id >> 1,
							.bytes = this_thread.bytes,
							.ordinal = sequence->members});
}

void messages_other_collective(struct traced_call *traced, word comm)
{
	const struct sequence *sequence = sequence_of(comm & abi.handle_mask);

	if (sequence && sequence->members)
		events_add(traced, &(struct rank_event){.kind = RANK_EVENT_CALL,
							.detail = sequence->last_id >> 1,
							.bytes = this_thread.bytes,
							.ordinal = sequence->members});
}

void messages_cancel(word request)
{
	struct pending *stored = pending_find(abi_handle_at(request, 0));

	store_shared(has_cancelled, true);
	if (stored)
		stored->is_cancelled = true;
}

HOT word watch(struct traced_call *traced, int count, word handles, bool has_statuses,
	       word statuses)
{
	struct watched *watched;
	bool has_any = false;

	if (count <= 0 || !handles)
		return statuses;
	watched = pending_scratch((size_t)count * (sizeof(*watched) + sizeof(any_status)));
	if (unlikely(!watched)) {
		channels_lose_count();
		return statuses;
	}
	for (int i = 0; i < count; i++) {
		struct pending *stored = pending_find(abi_handle_at(handles, i));

		watched[i].stored = stored && stored->peer ? stored : NULL;
		if (watched[i].stored) {
			watched[i].pending = *stored;
			stored->peer = 0;
			has_any = true;
		}
	}
	traced->watched = watched;
	traced->watched_count = has_any ? count : 0;
	return has_any && has_statuses ? messages_status(statuses, (void *)(watched + count))
				       : statuses;
}

/* A count of 1 is the most usual, so it gets an inlined copy of its own, here and in
 * messages_complete(). */
word messages_watch(struct traced_call *traced, int count, word handles, bool has_statuses,
		    word statuses)
{
	return count == 1 ? watch(traced, 1, handles, has_statuses, statuses)
			  : watch(traced, count, handles, has_statuses, statuses);
}

HOT void complete(struct traced_call *traced, struct watched *watched, word status)
{
	struct pending pending = watched->pending;

	if (!watched->stored || !pending.posted_ticks)
		return;
	if (unlikely(load_shared(has_cancelled)) && abi_query(abi.Test_cancelled, status)) {
		add(traced, RANK_EVENT_CANCELLED, &pending, 0);
	} else {
		resolve(&pending, status);
		add(traced, RANK_EVENT_RECEIVE, &pending, 0);
	}
	watched->pending.posted_ticks = 0;
	if (!pending.is_persistent)
		watched->stored = NULL;
}

HOT void complete_of(struct traced_call *traced, int watched_count, int count, word indices,
		     word statuses)
{
	for (int i = 0; i < count; i++) {
		int index = indices ? ((const int *)indices)[i] : i;

		if (index >= 0 && index < watched_count)
			complete(traced, &traced->watched[index],
				 statuses + (word)i * abi.constants.status_bytes);
	}
	for (int i = 0; i < watched_count; i++)
		if (traced->watched[i].stored)
			*traced->watched[i].stored = traced->watched[i].pending;
}

void messages_complete(struct traced_call *traced, int count, word indices, word statuses)
{
	if (traced->watched_count == 1 && !indices)
		complete_of(traced, 1, count > 0, 0, statuses);
	else if (traced->watched_count)
		complete_of(traced, traced->watched_count, count, indices, statuses);
}

void messages_start(struct traced_call *traced, word requests)
{
	uint64_t ticks = events_call_ticks();

	for (int i = 0; i < traced->watched_count; i++) {
		struct pending *pending = &traced->watched[i].pending;
		word handle = abi_handle_at(requests, i);

		if (!traced->watched[i].stored)
			continue;
		pending->is_cancelled = false;
		if (pending->is_send) {
			pending_put(handle, pending);
			add(traced, RANK_EVENT_SEND, pending,
			    handles_get(&persistent_requests, handle).first);
		} else {
			pending->posted_ticks = ticks++; /* MPI matches them in this order */
			post(traced, pending, handle);
		}
	}
}

void messages_move_to_request(struct traced_call *traced, word request)
{
	if (traced->watched_count)
		pending_put(abi_handle_at(request, 0), &traced->watched->pending);
}

void messages_free(struct traced_call *traced)
{
	const struct pending *pending = traced->watched_count ? &traced->watched->pending : NULL;

	if (pending && pending->posted_ticks && pending->is_cancelled)
		add(traced, RANK_EVENT_CANCELLED, pending, 0);
	else if (pending && pending->posted_ticks)
		channels_lose_count();
}

void messages_fail(struct traced_call *traced)
{
	if (traced->watched_count)
		channels_lose_count();
	messages_complete(traced, 0, 0, 0);
}
