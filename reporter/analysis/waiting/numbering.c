/* Corrects the numbers of the messages that sampled calls wait for. A rank can tell only how many
 * it has posted with each peer, and that count lacks what it has received from MPI_ANY_SOURCE. */
#include <math.h>

#include "reporter/analysis/waiting/posts.h"
#include "reporter/analysis/waiting/steps.h"

#define own_link(link) ((struct call_link *)(link))

/* If a rank posts three receives and then waits for them one by one, all three waits have the
 * number of the last. Going backwards, each is given the number before that of the next. A probe is
 * for the next message. */
static void number_waits(const struct series *series)
{
	/* For each peer, the number of waits before its next post. */
	g_autoptr(GHashTable) later = g_hash_table_new(NULL, NULL);

	for (const struct sampled_call *call = series->last; call > series->first; call--) {
		for (unsigned i = call->link_count; i-- > 0;) {
			struct call_link *link = own_link(&call->links[i]);
			void *peer = GUINT_TO_POINTER(link->peer);
			unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(later, peer));

			if (link_is_collective(link))
				continue;
			if (call->traits->probes)
				link->number++;
			else if (call_posts(call))
				g_hash_table_remove(later, peer);
			else if (!call->traits->waits_for_one)
				link->number -= count;
			if (call->traits->class == CALL_COMPLETION && !call->traits->waits_for_one)
				g_hash_table_insert(later, peer, GUINT_TO_POINTER(count + 1));
			link->number &= LINK_NUMBER_MASK;
		}
	}
}

void numbering_correct_waits(struct call_sample *sample)
{
	sample_for_each_series(series, sample)
		number_waits(series);
}

/* A receive cannot end before its message is sent. So its number at the sender is at most that of
 * the last send by then. Unless the sender is always ahead, the tightest of those bounds is the
 * true difference. Returns a table from each peer to that difference, plus 2^31. */
static GHashTable *differences_in(const struct call_sample *sample, const GArray *posts,
				  const struct series *series)
{
	GHashTable *by_peer = g_hash_table_new(NULL, NULL);
	uint32_t to_here = RANK_PEER_SEND | (RANK_PEER_FIRST + series->rank->rank);

	series_for_each_call(call, series) {
		if (!call->traits->can_wait || call->traits->waits_for_one)
			continue;
		call_for_each_link(link, call) {
			const struct sampled_rank *peer =
				link->peer & RANK_PEER_SEND ? NULL
							    : call_sample_peer(sample, link->peer);
			struct posts sends = peer ? posts_until(posts, peer->rank, to_here,
								series->clock, call->end_s)
						  : (struct posts){0};
			void *key = GUINT_TO_POINTER(link->peer);
			uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(by_peer, key));
			uint32_t difference;

			if (sends.first == sends.end ||
			    !series_lasts_until(sends.end[-1].series, call->end_s))
				continue;
			difference = (uint32_t)numbers_apart(sends.end[-1].number, link->number) +
				     (UINT32_C(1) << 31);
			if (!known || difference < known)
				g_hash_table_insert(by_peer, key, GUINT_TO_POINTER(difference));
		}
	}
	return by_peer;
}

void numbering_correct_receives(struct call_sample *sample)
{
	g_autoptr(GArray) posts = NULL;

	sample_for_each_series(series, sample) {
		g_autoptr(GHashTable) by_peer = NULL;

		if (series->rank->counts_receives)
			continue;
		if (!posts)
			posts = posts_index(sample);
		by_peer = differences_in(sample, posts, series);
		series_for_each_call(call, series) {
			call_for_each_link(link, call) {
				uint32_t difference = GPOINTER_TO_UINT(
					g_hash_table_lookup(by_peer, GUINT_TO_POINTER(link->peer)));

				if (!link_is_collective(link) && (link->peer & RANK_PEER_RECEIVE))
					own_link(link)->number =
						difference ? (link->number + difference) &
								     LINK_NUMBER_MASK
							   : NUMBER_UNKNOWN;
			}
		}
	}
}
