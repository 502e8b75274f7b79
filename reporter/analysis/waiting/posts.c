#include "reporter/analysis/waiting/posts.h"

#include <math.h>

static int compare_with(const struct post *post, uint32_t rank, uint32_t peer, unsigned clock,
			double at_s)
{
	return ORDER(post->rank, rank) ?: ORDER(post->peer, peer) ?: ORDER(post->series->clock, clock) ?: ORDER(post->call->start_s, at_s);
}

static int by_key_and_time(const void *a, const void *b)
{
	const struct post *other = b;

	return compare_with(a, other->rank, other->peer, other->series->clock,
			    other->call->start_s);
}

static void add_posts(GArray *index, const struct series *series, const struct sampled_call *call)
{
	call_for_each_link(link, call) {
		struct post post = {series->rank->rank, link->peer, series, call, link->number};

		if (!link_is_collective(link))
			g_array_append_val(index, post);
		post.rank = POST_OF_ANY_RANK;
		if (link->peer & RANK_PEER_SEND)
			g_array_append_val(index, post);
	}
}

GArray *posts_index(const struct call_sample *sample)
{
	GArray *index = array_new(struct post);

	sample_for_each_series(series, sample) {
		series_for_each_call(call, series)
			if (call_posts(call))
				add_posts(index, series, call);
	}
	g_array_sort(index, by_key_and_time);
	return index;
}

static const struct post *first_after(const GArray *index, uint32_t rank, uint32_t peer,
				      unsigned clock, double at_s)
{
	unsigned low = 0;

	for (unsigned high = index->len; low < high;) {
		unsigned middle = low + (high - low) / 2;

		if (compare_with(&g_array_index(index, struct post, middle), rank, peer, clock,
				 at_s) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	return &g_array_index(index, struct post, low);
}

struct posts posts_until(const GArray *index, uint32_t rank, uint32_t peer, unsigned clock,
			 double at_s)
{
	if (index->len == 0)
		return (struct posts){0};
	return (struct posts){first_after(index, rank, peer, clock, -INFINITY),
			      first_after(index, rank, peer, clock, at_s)};
}
