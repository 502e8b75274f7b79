/* Keeps the histogram of message sizes of a call site (an MPI function called from one place), in
 * classes by powers of two. Most call sites keep to one class. They get no histogram, because their
 * count, minimum and maximum say it all. A call site also goes without if there is no room in the
 * rank file, the memory-mapped file of this rank's statistics. STATS is a call site's statistics in
 * that file. util/base.h explains HOT and COLD. */
#pragma once

#include "interposer/rank_file/arena.h"

/* Notes the size of a call, unless all earlier calls of its site had exactly these BYTES; the
 * caller checks that. This updates the minimum, the maximum and any histogram, and adds a histogram
 * when a second class turns up. It leaves the count and the total bytes alone. STATS must be the
 * calling thread's own, and must not count this call yet. */
void sizes_count_varying(struct rank_call_stats *stats, uint64_t bytes);

/* Gives the call site of STATS a histogram of persistent sends, unless threads share the site or
 * there is no room. */
COLD void sizes_add_for_requests(struct rank_call_stats *stats);

/* Counts a persistent send of BYTES that a call at the site of STATS has started. One MPI_Startall
 * may start many, so the histogram of such a call site counts sends and not calls. */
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
