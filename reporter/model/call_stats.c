#include "reporter/model/call_stats.h"

#include <math.h>

void call_stats_add(struct call_stats *sum, const struct call_stats *more)
{
	fields_merge(&call_stats_record, sum, more, false);
}

double call_stats_wait_s(const struct call_stats *stats)
{
	return stats->split_s > 0.95 * stats->seconds ? MIN(stats->wait_s, stats->seconds) : NAN;
}

struct sizes sizes_from_extremes(const struct call_stats *stats)
{
	struct sizes sizes = {0};
	unsigned class = rank_size_class(stats->max_bytes);

	if (class != rank_size_class(stats->min_bytes))
		sizes.unknown = stats->count;
	else if (class)
		sizes.counts[class] = stats->count;
	return sizes;
}

void sizes_add(struct sizes *sum, const struct sizes *more)
{
	for (unsigned class = 1; class < RANK_SIZE_CLASSES; ++class)
		sum->counts[class] = add_counts(sum->counts[class], more->counts[class]);
	sum->unknown = add_counts(sum->unknown, more->unknown);
}

uint64_t sizes_below(const struct sizes *sizes, uint64_t limit_bytes)
{
	uint64_t count = 0;

	for (unsigned class = 1;
	     class < RANK_SIZE_CLASSES && size_class_min_bytes(class) < limit_bytes; ++class)
		count = add_counts(count, sizes->counts[class]);
	return count;
}
