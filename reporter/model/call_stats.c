#include "reporter/model/call_stats.h"

#include <math.h>

void call_stats_add(struct call_stats *sum, const struct call_stats *more)
{
	if (more->count) {
		sum->min_seconds =
			sum->count ? MIN(sum->min_seconds, more->min_seconds) : more->min_seconds;
		sum->min_bytes =
			sum->count ? MIN(sum->min_bytes, more->min_bytes) : more->min_bytes;
	}
	sum->count = add_counts(sum->count, more->count);
	sum->seconds += more->seconds;
	sum->max_seconds = MAX(sum->max_seconds, more->max_seconds);
	sum->bytes = add_counts(sum->bytes, more->bytes);
	sum->max_bytes = MAX(sum->max_bytes, more->max_bytes);
	sum->split_s += more->split_s;
	sum->wait_s += more->wait_s;
	sum->is_estimated |= more->is_estimated;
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
	     class < RANK_SIZE_CLASSES && size_class_least_bytes(class) < limit_bytes; ++class)
		count = add_counts(count, sizes->counts[class]);
	return count;
}
