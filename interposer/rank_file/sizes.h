/* Keeps the histogram of a call site's message sizes, in classes by powers of two. Most call sites
 * keep to one class. They get no histogram, because their count, minimum and maximum say it all. If
 * the rank file has no room for a histogram, the call site goes without. */
#pragma once

#include "interposer/rank_file/arena.h"

/* Counts a call whose BYTES are not the same as those of all earlier calls of its site. It updates
 * the minimum and the maximum, and adds a histogram when a second class turns up. STATS must be the
 * calling thread's own, and must not count this call yet. */
void sizes_count_varying(struct rank_call_stats *stats, uint64_t bytes);

/* Gives the call site of STATS a histogram of persistent sends, unless threads share the site. */
COLD void sizes_add_for_requests(struct rank_call_stats *stats);

/* Counts a persistent send of BYTES that a call at the site of STATS has started. One MPI_Startall
 * may start many, so there the histogram counts sends and not calls. */
HOT void sizes_count_request(struct rank_call_stats *stats, uint64_t bytes)
{
	const struct rank_site *site = stats_site(stats);

	if (unlikely(!site->sizes))
		sizes_add_for_requests(stats);
	if (likely(site->sizes))
		((struct rank_sizes *)arena_at(site->sizes))->counts[rank_size_class(bytes)]++;
}

/* Empties the histogram of SITE, if it has one. */
void sizes_clear(const struct rank_site *site);
