#include "interposer/rank_file/sizes.h"

#include <string.h>

#include "interposer/rank_file/threads.h"

static COLD void add_histogram(struct rank_site *site, bool is_of_requests)
{
	struct rank_sizes *sizes = arena_add_optional(RANK_RECORD_SIZES, sizeof(*sizes));

	if (sizes) {
		sizes->is_of_requests = is_of_requests;
		store_shared(site->sizes, arena_offset(sizes));
		threads_forget_cached_calls();
	}
}

void sizes_add_for_requests(struct rank_call_stats *stats)
{
	if (stats_is_own(stats))
		add_histogram(stats_site(stats), true);
}

void sizes_count_varying(struct rank_call_stats *stats, uint64_t bytes)
{
	struct rank_site *site = stats_site(stats);
	unsigned class = rank_size_class(bytes);
	unsigned top_class = rank_size_class(stats->max_bytes);
	bool leaves_one_class = class != top_class &&
				rank_size_class(stats->min_bytes) == top_class && stats->count;
	struct rank_sizes *sizes;

	if (leaves_one_class && !site->sizes)
		add_histogram(site, false);
	sizes = arena_at(site->sizes);
	if (site->sizes && !sizes->is_of_requests) {
		/* All earlier calls were of one class, and no histogram has counted them. */
		if (leaves_one_class)
			sizes->counts[top_class] = stats->count;
		sizes->counts[class]++;
	}
	if (bytes < stats->min_bytes)
		stats->min_bytes = bytes;
	if (bytes > stats->max_bytes)
		stats->max_bytes = bytes;
}

void sizes_clear(const struct rank_site *site)
{
	struct rank_sizes *sizes = arena_at(site->sizes);

	if (site->sizes)
		memset(sizes->counts, 0, sizeof(sizes->counts));
}
