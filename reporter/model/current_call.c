#include "reporter/model/current_call.h"

#include <stdlib.h>

#include "reporter/model/run.h"

/* Whether a peer holds a call up, from the least to the most likely. */
enum blame {
	PEER_IS_DONE,
	PEER_IS_OUTSIDE_MPI, /* it has posted its side, but a long message needs it to be in MPI */
	PEER_IS_UNKNOWN,
	PEER_HAS_NOT_POSTED, /* it has not posted the matching send or receive */
};

void current_call_clear(struct current_call *current)
{
	g_clear_pointer(&current->waiting_for, g_array_unref);
	g_clear_pointer(&current->peers, g_array_unref);
}

struct peer *current_call_peer(const struct current_call *current, uint32_t rank)
{
	if (!current->peers || current->peers->len == 0)
		return NULL;
	return bsearch(&rank, current->peers->data, current->peers->len, sizeof(struct peer),
		       compare_leading_ranks);
}

/* Compares two counts that may have wrapped round. */
static bool exceeds(uint32_t count, uint32_t other)
{
	return (int32_t)(count - other) > 0;
}

static enum blame blame_of(const struct run *run, const struct rank *waiter, uint32_t number)
{
	const struct rank *other = run_find_rank(run, number);
	const struct peer *ours = current_call_peer(&waiter->current_call, number);
	const struct peer *found =
		other ? current_call_peer(&other->current_call, waiter->rank) : NULL;
	struct peer theirs = found ? *found : (struct peer){0};

	if (!ours || !other || !other->current_call.peers)
		return PEER_IS_UNKNOWN;
	if (ours->awaits_receive && exceeds(ours->receives, theirs.sends))
		return PEER_HAS_NOT_POSTED;
	if (ours->awaits_send && exceeds(ours->sends, theirs.receives))
		return other->current_call.receives_from_any ? PEER_IS_UNKNOWN
							     : PEER_HAS_NOT_POSTED;
	return other->current_call.is_inside ? PEER_IS_DONE : PEER_IS_OUTSIDE_MPI;
}

static void narrow_wait(const struct run *run, struct rank *waiter)
{
	struct current_call *current = &waiter->current_call;
	enum blame greatest = PEER_IS_DONE;
	bool none_has_posted = true;
	unsigned kept = 0;

	for (unsigned i = 0; i < current->waiting_for->len; i++) {
		enum blame blame = blame_of(run, waiter, awaited_rank(current, i));

		greatest = MAX(greatest, blame);
	}
	/* Keep the likeliest peers. If all have done their part, as with a wrong tag, keep them
	 * all. */
	for (unsigned i = 0; i < current->waiting_for->len; i++) {
		enum blame blame = blame_of(run, waiter, awaited_rank(current, i));

		if (blame >= MIN(greatest, PEER_IS_UNKNOWN)) {
			awaited_rank(current, kept++) = awaited_rank(current, i);
			none_has_posted &= blame == PEER_HAS_NOT_POSTED;
		}
	}
	g_array_set_size(current->waiting_for, kept);
	current->waits_for_each = none_has_posted;
}

void current_calls_resolve_waits(struct run *run)
{
	for (unsigned i = 0; i < run->ranks->len; i++) {
		const struct current_call *current = &run_rank(run, i)->current_call;

		if (current->waiting_for && current->peers && !current->waits_for_each)
			narrow_wait(run, run_rank(run, i));
	}
	for (unsigned i = 0; i < run->ranks->len; i++)
		g_clear_pointer(&run_rank(run, i)->current_call.peers, g_array_unref);
}
