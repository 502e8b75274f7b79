/* Aligns the clocks of different hosts by the messages and collectives that both have seen.
 *
 * A message cannot arrive before it is sent, which bounds the difference of two clocks. But if one
 * rank is always late, the bounds lie as far apart as the other waits, and their middle would hide
 * half of that waiting. So the estimate is that two calls which needed each other have ended
 * together. The median of such estimates is taken, and is then kept within the bounds. */
#include <math.h>
#include <stdlib.h>

#include "reporter/analysis/waiting/steps.h"

/* What one message or collective says of how much must be added to the times of the clock `to`, if
 * nothing is added to those of `from`. */
struct evidence {
	unsigned from, to;
	double shift_s, min_s, max_s;
	double weight;
};

/* One end of a message, or a member of a collective. A collective has no `from` and `to`. */
struct end {
	uint32_t from, to, number;
	bool is_send;
	const struct sampled_call *call;
	unsigned clock;
};

static void add_evidence(GArray *all, struct evidence evidence)
{
	if (evidence.from == evidence.to)
		return;
	g_array_append_val(all, evidence);
	g_array_append_vals(all,
			    &(struct evidence){evidence.to, evidence.from, -evidence.shift_s,
					       -evidence.max_s, -evidence.min_s, evidence.weight},
			    1);
}

/* A collective with uneven sizes may let a rank that has nothing to exchange return at once. */
static bool surely_synchronizes(const struct sampled_call *call)
{
	return call->traits->synchronizes &&
	       (call->traits->even_bytes || call->site->stats.bytes == 0);
}

static void list_ends(GArray *ends, const struct call_sample *sample, const struct series *series)
{
	const struct sampled_rank *rank = series->rank;

	series_for_each_call(call, series) {
		call_for_each_link(link, call) {
			const struct sampled_rank *peer =
				link_is_collective(link) ? NULL
							 : call_sample_peer(sample, link->peer);
			bool is_send = link->peer & RANK_PEER_SEND;
			const struct sampled_rank *from = is_send ? rank : peer;
			const struct sampled_rank *to = is_send ? peer : rank;

			if (link_is_collective(link) && surely_synchronizes(call))
				g_array_append_vals(ends,
						    &(struct end){.number = link->peer,
								  .call = call,
								  series->clock},
						    1);
			else if (peer && peer->host != rank->host && from->counts_sends &&
				 to->counts_receives &&
				 (is_send || (call->traits->can_wait && !call->traits->probes &&
					      !call->traits->waits_for_one)))
				g_array_append_vals(ends,
						    &(struct end){from->rank, to->rank,
								  link->number, is_send, call,
								  series->clock},
						    1);
		}
	}
}

static int by_message(const struct end *a, const struct end *b)
{
	return ORDER(a->from, b->from) ?: ORDER(a->to, b->to) ?: ORDER(a->number, b->number);
}

/* The sort is stable, so the ends on one rank stay in order of time. */
static int by_message_and_side(const void *a, const void *b)
{
	return by_message(a, b)
		       ?: ORDER(((const struct end *)b)->is_send, ((const struct end *)a)->is_send);
}

/* The ends from FIRST to LAST are those of one message: the call that has posted the send, perhaps
 * one that has waited for it, and then those that have waited for the receive. */
static void judge_message(GArray *all, const struct end *first, const struct end *last)
{
	const struct end *sent = first;

	if (!first->is_send || !call_posts(first->call) || last->is_send)
		return;
	if (first[1].is_send && first[1].clock == first->clock)
		sent++;
	add_evidence(all, (struct evidence){first->clock, last->clock,
					    sent->call->end_s - last->call->end_s,
					    first->call->start_s - last->call->end_s, INFINITY,
					    call_length_s(last->call)});
}

static void judge_collective(GArray *all, const struct end *first, const struct end *last)
{
	for (const struct end *member = first + 1; member <= last; member++)
		add_evidence(all, (struct evidence){first->clock, member->clock,
						    first->call->end_s - member->call->end_s,
						    first->call->start_s - member->call->end_s,
						    first->call->end_s - member->call->start_s,
						    MAX(call_length_s(first->call),
							call_length_s(member->call))});
}

static int by_clocks(const struct evidence *a, const struct evidence *b)
{
	return ORDER(a->from, b->from) ?: ORDER(a->to, b->to);
}

static int by_clocks_and_shift(const void *a, const void *b)
{
	return by_clocks(a, b)
		       ?: ORDER(((const struct evidence *)a)->shift_s,
				((const struct evidence *)b)->shift_s);
}

static GArray *gather_evidence(const struct call_sample *sample)
{
	g_autoptr(GArray) ends = array_new(struct end);
	GArray *all = array_new(struct evidence);
	const struct end *first = NULL;

	sample_for_each_series(series, sample)
		list_ends(ends, sample, series);
	g_array_sort(ends, by_message_and_side);
	array_for_each(const struct end, end, ends) {
		first = first ?: end;
		if (end + 1 < (struct end *)ends->data + ends->len && by_message(end, end + 1) == 0)
			continue;
		(first->from == first->to ? judge_collective : judge_message)(all, first, end);
		first = NULL;
	}
	g_array_sort(all, by_clocks_and_shift);
	return all;
}

/* Sums up the COUNT pieces of EVIDENCE about one pair of clocks. */
static struct evidence summarise(const struct evidence *evidence, unsigned count)
{
	struct evidence sum = {evidence->from, evidence->to, 0, -INFINITY, INFINITY, 0};
	double below = 0;

	for (unsigned i = 0; i < count; i++) {
		sum.min_s = MAX(sum.min_s, evidence[i].min_s);
		sum.max_s = MIN(sum.max_s, evidence[i].max_s);
		sum.weight += evidence[i].weight;
	}
	for (unsigned i = 0; i < count && below <= sum.weight / 2; below += evidence[i++].weight)
		sum.shift_s = evidence[i].shift_s;
	if (sum.min_s <= sum.max_s)
		sum.shift_s = CLAMP(sum.shift_s, sum.min_s, sum.max_s);
	return sum;
}

static int by_descending_weight(const void *a, const void *b)
{
	return ORDER(((const struct evidence *)b)->weight, ((const struct evidence *)a)->weight);
}

/* Returns one piece of evidence for each pair of clocks, the weightiest first. */
static GArray *pairs_of(const struct call_sample *sample)
{
	g_autoptr(GArray) all = gather_evidence(sample);
	const struct evidence *evidence = (const struct evidence *)all->data;
	GArray *pairs = array_new(struct evidence);

	for (unsigned first = 0, end = 1; first < all->len; end++) {
		struct evidence pair;

		if (end < all->len && by_clocks(&evidence[first], &evidence[end]) == 0)
			continue;
		pair = summarise(&evidence[first], end - first);
		g_array_append_val(pairs, pair);
		first = end;
	}
	g_array_sort(pairs, by_descending_weight);
	return pairs;
}

/* A clock in a forest of disjoint sets. Adding shift_s to its times gives those of its parent. */
struct clock {
	unsigned parent, size;
	double shift_s;
};

/* Returns the root of CLOCK as its parent, with the shift to that root. */
static struct clock root_of(const struct clock clocks[], unsigned clock)
{
	struct clock root = {clock, 0, 0};

	for (; clocks[root.parent].parent != root.parent; root.parent = clocks[root.parent].parent)
		root.shift_s += clocks[root.parent].shift_s;
	return root;
}

static void join(struct clock clocks[], const struct evidence *pair)
{
	struct clock from = root_of(clocks, pair->from);
	struct clock to = root_of(clocks, pair->to);
	double shift_s = pair->shift_s + from.shift_s - to.shift_s;
	bool is_to_smaller = clocks[to.parent].size <= clocks[from.parent].size;
	struct clock *child = &clocks[is_to_smaller ? to.parent : from.parent];

	if (from.parent == to.parent)
		return;
	child->parent = is_to_smaller ? from.parent : to.parent;
	child->shift_s = is_to_smaller ? shift_s : -shift_s;
	clocks[child->parent].size += child->size;
}

/* The clocks are joined along a maximum spanning forest, by Kruskal's algorithm. */
void alignment_apply(struct call_sample *sample)
{
	struct clock *clocks;
	g_autoptr(GArray) pairs = NULL;

	if (sample->clock_count < 2)
		return;
	clocks = g_new(struct clock, sample->clock_count);
	for (unsigned i = 0; i < sample->clock_count; i++)
		clocks[i] = (struct clock){i, 1, 0};
	pairs = pairs_of(sample);
	array_for_each(const struct evidence, pair, pairs)
		join(clocks, pair);
	sample_for_each_series(series, sample) {
		struct clock root = root_of(clocks, series->clock);

		series->clock = root.parent;
		series_for_each_call(call, series) {
			call->start_s += root.shift_s;
			call->end_s += root.shift_s;
		}
	}
	g_free(clocks);
}
