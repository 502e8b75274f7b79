/* The histogram of a site's sizes. Most sites keep to one class of size, and need none: their tally
 * tells. */
#pragma once

#include "interposer/rank_file/arena.h"

/* For a thread's own TALLY, ahead of a call whose BYTES are not those of all the earlier ones. */
void sizes_count_varying(struct rank_call_stats *stats, uint64_t bytes);

COLD void sizes_add_for_requests(struct rank_call_stats *stats);

/* One call may start many persistent sends, so there each of these counts, and not the call. */
HOT void sizes_count_request(struct rank_call_stats *stats, uint64_t bytes)
{
	const struct rank_site *site = stats_site(stats);

	if (unlikely(!site->sizes))
		sizes_add_for_requests(stats);
	if (likely(site->sizes))
		((struct rank_sizes *)arena_at(site->sizes))->counts[rank_size_class(bytes)]++;
}

void sizes_clear(const struct rank_site *site);
