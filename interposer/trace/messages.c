#include "interposer/trace/messages.h"

#include "interposer/messages/requests.h"
#include "interposer/messages/sequence.h"
#include "interposer/trace/pending.h"

static bool has_cancelled;

HOT uint32_t peer_of(word comm, int rank)
{
	uint32_t peer = comms_recall(comm, rank);

	return likely(peer != COMMS_NOT_ASKED) ? peer : comms_ask(comm, rank);
}

HOT struct pending pending_of(struct envelope envelope)
{
	if (envelope.rank == abi.constants.proc_null)
		return (struct pending){0};
	return (struct pending){
		.comm = envelope.comm,
		.comm_id = series_comm_id(envelope.comm),
		.peer = peer_of(envelope.comm, envelope.rank),
		.tag = envelope.tag < 0 ? RANK_TAG_ANY : envelope.tag,
	};
}

HOT void add(struct traced *traced, enum rank_event_kind kind, const struct pending *facts,
	     uint64_t bytes)
{
	struct rank_event event;

	event.kind = kind;
	event.mark = facts->posted_ticks;
	event.bytes = bytes;
	event.comm = facts->comm_id;
	event.peer = facts->peer;
	event.tag = facts->tag;
	event.ordinal = kind == RANK_EVENT_POST || kind == RANK_EVENT_WITHDRAWN
				? 0
				: channels_ordinal(&event);
	events_add(traced, &event);
}

void messages_send(struct traced *traced, struct envelope to)
{
	struct pending facts = pending_of(to);

	if (facts.peer)
		add(traced, RANK_EVENT_SEND, &facts, this_thread.bytes);
}

/* Puts what STATUS tells in the place of wildcards. */
HOT void resolve(struct pending *facts, word status)
{
	const int *fields = (const int *)(status + abi.constants.status_source_offset);

	if (facts->peer == RANK_PEER_ANY)
		facts->peer = fields[0] < 0 ? RANK_PEER_UNKNOWN : peer_of(facts->comm, fields[0]);
	if (facts->tag == RANK_TAG_ANY)
		facts->tag = fields[1];
}

HOT struct pending posted_now(struct envelope from)
{
	struct pending facts = pending_of(from);

	facts.posted_ticks = events_call_ticks();
	return facts;
}

void messages_receive(struct traced *traced, struct envelope from, word status)
{
	struct pending facts = posted_now(from);

	if (!facts.peer)
		return;
	resolve(&facts, status);
	add(traced, RANK_EVENT_RECEIVE, &facts, 0);
}

HOT void post(struct traced *traced, const struct pending *facts, word handle)
{
	pending_put(handle, facts);
	add(traced, RANK_EVENT_POST, facts, 0);
}

void messages_post(struct traced *traced, struct envelope from, word request)
{
	struct pending facts = posted_now(from);

	if (facts.peer)
		post(traced, &facts, abi_handle_at(request, 0));
}

void messages_find(struct traced *traced, struct envelope from, word status, word message)
{
	struct pending facts = posted_now(from);

	if (!facts.peer)
		return;
	resolve(&facts, status);
	add(traced, RANK_EVENT_FOUND, &facts, 0);
	if (message)
		post(traced, &facts, abi_handle_at(message, 0));
}

void messages_prepare(struct envelope envelope, bool is_send, word request)
{
	struct pending facts = pending_of(envelope);

	facts.is_persistent = true;
	facts.is_send = is_send;
	pending_put(abi_handle_at(request, 0), &facts);
}

void messages_meet(struct traced *traced, word comm)
{
	const struct series *series = series_of(comm & abi.handle_mask);

	if (series && series->members > 1)
		events_add(traced, &(struct rank_event){.kind = RANK_EVENT_MEETING,
							.mark = series->last_name >> 1,
							.bytes = this_thread.bytes});
}

void messages_cancel(word request)
{
	struct pending *home = pending_find(abi_handle_at(request, 0));

	store_shared(has_cancelled, true);
	if (home)
		home->is_cancelled = true;
}

HOT word watch(struct traced *traced, int count, word handles, bool has_statuses, word statuses)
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
		struct pending *home = pending_find(abi_handle_at(handles, i));

		watched[i].home = home && home->peer ? home : NULL;
		if (watched[i].home) {
			watched[i].facts = *home;
			home->peer = 0;
			has_any = true;
		}
	}
	traced->watched = watched;
	traced->watched_count = has_any ? count : 0;
	return has_any && has_statuses ? messages_status(statuses, (void *)(watched + count))
				       : statuses;
}

/* Here and below, the most usual count gets code of its own. */
word messages_watch(struct traced *traced, int count, word handles, bool has_statuses,
		    word statuses)
{
	return count == 1 ? watch(traced, 1, handles, has_statuses, statuses)
			  : watch(traced, count, handles, has_statuses, statuses);
}

HOT void complete(struct traced *traced, struct watched *watched, word status)
{
	struct pending facts = watched->facts;

	if (!watched->home || !facts.posted_ticks)
		return;
	if (unlikely(load_shared(has_cancelled)) && abi_ask(abi.Test_cancelled, status)) {
		add(traced, RANK_EVENT_WITHDRAWN, &facts, 0);
	} else {
		resolve(&facts, status);
		add(traced, RANK_EVENT_RECEIVE, &facts, 0);
	}
	watched->facts.posted_ticks = 0;
	if (!facts.is_persistent)
		watched->home = NULL;
}

HOT void complete_of(struct traced *traced, int watched_count, int count, word indices,
		     word statuses)
{
	for (int i = 0; i < count; i++) {
		int index = indices ? ((const int *)indices)[i] : i;

		if (index >= 0 && index < watched_count)
			complete(traced, &traced->watched[index],
				 statuses + (word)i * abi.constants.status_bytes);
	}
	for (int i = 0; i < watched_count; i++)
		if (traced->watched[i].home)
			*traced->watched[i].home = traced->watched[i].facts;
}

void messages_complete(struct traced *traced, int count, word indices, word statuses)
{
	if (traced->watched_count == 1 && !indices)
		complete_of(traced, 1, count > 0, 0, statuses);
	else if (traced->watched_count)
		complete_of(traced, traced->watched_count, count, indices, statuses);
}

void messages_start(struct traced *traced, word requests)
{
	uint64_t ticks = events_call_ticks();

	for (int i = 0; i < traced->watched_count; i++) {
		struct pending *facts = &traced->watched[i].facts;
		word handle = abi_handle_at(requests, i);

		if (!traced->watched[i].home)
			continue;
		facts->is_cancelled = false;
		if (facts->is_send) {
			pending_put(handle, facts);
			add(traced, RANK_EVENT_SEND, facts,
			    handles_get(&persistent_requests, handle).first);
		} else {
			facts->posted_ticks = ticks++; /* they match in this order */
			post(traced, facts, handle);
		}
	}
}

void messages_hand_over(struct traced *traced, word request)
{
	if (traced->watched_count)
		pending_put(abi_handle_at(request, 0), &traced->watched->facts);
}

void messages_free(struct traced *traced)
{
	const struct pending *facts = traced->watched_count ? &traced->watched->facts : NULL;

	if (facts && facts->posted_ticks && facts->is_cancelled)
		add(traced, RANK_EVENT_WITHDRAWN, facts, 0);
	else if (facts && facts->posted_ticks)
		channels_lose_count();
}

void messages_fail(struct traced *traced)
{
	if (traced->watched_count)
		channels_lose_count();
	messages_complete(traced, 0, 0, 0);
}
