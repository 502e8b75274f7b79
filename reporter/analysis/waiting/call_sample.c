#include "reporter/analysis/waiting/call_sample.h"

static void free_rank(void *data)
{
	struct sampled_rank *rank = data;

	g_array_unref(rank->calls);
	g_array_unref(rank->links);
	g_array_unref(rank->series);
	g_free(rank);
}

struct call_sample *call_sample_new(const struct run *run)
{
	struct call_sample *sample = g_new(struct call_sample, 1);

	*sample = (struct call_sample){run, g_ptr_array_new_with_free_func(free_rank),
				       g_hash_table_new(NULL, NULL), 1};
	return sample;
}

void call_sample_free(struct call_sample *sample)
{
	g_ptr_array_unref(sample->ranks);
	g_hash_table_unref(sample->by_rank);
	g_free(sample);
}

struct sampled_rank *call_sample_add_rank(struct call_sample *sample, uint32_t rank)
{
	const struct rank *known = run_find_rank(sample->run, rank);
	struct sampled_rank *added;

	if (!known || g_hash_table_contains(sample->by_rank, GUINT_TO_POINTER(rank)))
		return NULL;
	added = g_new(struct sampled_rank, 1);
	*added = (struct sampled_rank){rank,
				       known->host,
				       true,
				       true,
				       .calls = array_new(struct sampled_call),
				       .links = array_new(struct call_link),
				       .series = array_new(struct series)};
	g_ptr_array_add(sample->ranks, added);
	g_hash_table_insert(sample->by_rank, GUINT_TO_POINTER(rank), added);
	return added;
}

void sampled_rank_finish(struct sampled_rank *rank, bool reaches_end)
{
	struct series *series = NULL;
	unsigned link_count = 0;

	array_for_each(struct sampled_call, call, rank->calls) {
		call->links = call->link_count
				      ? &g_array_index(rank->links, struct call_link, link_count)
				      : NULL;
		link_count += call->link_count;
		call->traits = function_traits(
			call->site && !(call->flags & CALL_IS_MARK) ? call->site->name : "");
		if (!series || (call->flags & CALL_FOLLOWS_GAP)) {
			g_array_append_vals(rank->series, &(struct series){rank, .first = call}, 1);
			series = &g_array_index(rank->series, struct series, rank->series->len - 1);
			call->flags |= CALL_FOLLOWS_GAP;
		}
		series->last = call;
	}
	if (series)
		series->reaches_end = reaches_end;
}

const struct sampled_rank *call_sample_peer(const struct call_sample *sample, uint32_t peer)
{
	peer &= RANK_PEER_MASK;
	return peer < RANK_PEER_FIRST
		       ? NULL
		       : g_hash_table_lookup(sample->by_rank,
					     GUINT_TO_POINTER(peer - RANK_PEER_FIRST));
}

const struct series *sampled_rank_series_at(const struct sampled_rank *rank, unsigned clock,
					    double at_s)
{
	for (unsigned i = rank->series->len; i-- > 0;) {
		const struct series *series = &g_array_index(rank->series, struct series, i);

		if (series->clock == clock && series->first->start_s <= at_s)
			return series;
	}
	return NULL;
}

const struct sampled_call *series_call_at(const struct series *series, double at_s)
{
	const struct sampled_call *call = series->first;

	for (ptrdiff_t count = series->last + 1 - call; count > 1; count -= count / 2)
		if (call[count / 2].start_s <= at_s)
			call += count / 2;
	return call;
}
