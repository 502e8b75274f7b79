/* The charts on the page of `site --html`. All are of the jobs with complete profiles, except that
 * of the coverage. "Core time" is CPUs times seconds. */
#pragma once

#include "reporter/analysis/cluster_stats.h"
#include "reporter/render/html/values.h"

/* The days or weeks from the first job's end to the last one's, even those without jobs. */
struct intervals {
	enum grouping grouping; /* BY_DAY or BY_WEEK */
	GArray *list;		/* private */
};

typedef struct intervals intervals_t;

struct intervals intervals_of(const struct cluster_stats *stats);
void intervals_clear(struct intervals *intervals);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(intervals_t, intervals_clear)

/* Returns a new object with the charts of the whole site, for site.html. */
json_t *site_charts_values(const struct cluster_stats *stats, const struct intervals *intervals);

/* Returns a new object with the "chart" of one group's waste over time, and its "direction" in
 * words. */
json_t *site_charts_group_trend(const struct group_details *details,
				const struct intervals *intervals);

/* Returns the heading of the waste in SHARE, such as "Idle CPUs". waste_name() is its colour. */
const char *waste_title(enum share share);
