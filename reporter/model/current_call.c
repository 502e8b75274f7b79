#include "reporter/model/current_call.h"

#include <stdlib.h>

#include "reporter/model/run.h"

/* How likely it is that a wait is held up by a peer. */
enum debt {
	DEBT_NONE,
	DEBT_OF_PROGRESS, /* it has posted its side, but a long message needs it inside MPI too */
	DEBT_UNKNOWN,
	DEBT_OPEN,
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

static bool exceeds(uint32_t count, uint32_t other)
{
	return (int32_t)(count - other) > 0;
}

static enum debt debt_of(const struct run *run, const struct rank *waiter, uint32_t number)
{
	const struct rank *other = run_find_rank(run, number);
	const struct peer *ours = current_call_peer(&waiter->current_call, number);
	const struct peer *found =
		other ? current_call_peer(&other->current_call, waiter->rank) : NULL;
	struct peer theirs = found ? *found : (struct peer){0};

	if (!ours || !other || !other->current_call.peers)
		return DEBT_UNKNOWN;
	if (ours->awaits_receive && exceeds(ours->receives, theirs.sends))
		return DEBT_OPEN;
	if (ours->awaits_send && exceeds(ours->sends, theirs.receives))
		return other->current_call.receives_from_any ? DEBT_UNKNOWN : DEBT_OPEN;
	return other->current_call.is_inside ? DEBT_NONE : DEBT_OF_PROGRESS;
}

static void settle(const struct run *run, struct rank *waiter)
{
	struct current_call *current = &waiter->current_call;
	enum debt greatest = DEBT_NONE;
	bool all_are_open = true;
	unsigned kept = 0;

	for (unsigned i = 0; i < current->waiting_for->len; i++) {
		enum debt debt = debt_of(run, waiter, awaited_rank(current, i));

		greatest = MAX(greatest, debt);
	}
	/* If nobody owes anything, as with a wrong tag, it may be any of them. */
	for (unsigned i = 0; i < current->waiting_for->len; i++) {
		enum debt debt = debt_of(run, waiter, awaited_rank(current, i));

		if (debt >= MIN(greatest, DEBT_UNKNOWN)) {
			awaited_rank(current, kept++) = awaited_rank(current, i);
			all_are_open &= debt == DEBT_OPEN;
		}
	}
	g_array_set_size(current->waiting_for, kept);
	current->is_sure = all_are_open;
}

void current_calls_resolve_waits(struct run *run)
{
	for (unsigned i = 0; i < run->ranks->len; i++) {
		const struct current_call *current = &run_rank(run, i)->current_call;

		if (current->waiting_for && current->peers && !current->is_sure)
			settle(run, run_rank(run, i));
	}
	for (unsigned i = 0; i < run->ranks->len; i++)
		g_clear_pointer(&run_rank(run, i)->current_call.peers, g_array_unref);
}
