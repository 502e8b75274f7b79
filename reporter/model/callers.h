/* The sampled call stacks of a call site, which is one MPI function as called from one location.
 * They say from where the site is reached, and how its time divides among those callers. */
#pragma once

#include "reporter/model/call_site.h"

/* One way of reaching a call site. */
struct caller {
	GArray *stack; /* of struct location; its first frame is the call site's own location */
	/* The time for which its samples stand. Only its share of the site's sampled_s means
	 * anything. */
	double sampled_s;
};

/* Returns the share of the time of SITE that falls to CALLER, from 0 to 1. */
static inline double caller_share(const struct call_site *site, const struct caller *caller)
{
	return caller->sampled_s < site->sampled_s ? caller->sampled_s / site->sampled_s : 1;
}

/* Adds a caller with STACK to SITE, which takes over the reference. It does not add to sampled_s.
 */
void callers_add(struct call_site *site, GArray *stack, double sampled_s);

/* Adds the callers of MORE to those of SUM, and keeps only the costliest if there are very many. */
void callers_merge(struct call_site *sum, const struct call_site *more);

/* Joins the callers of SITE that have the same source lines, or the same functions where those are
 * unknown. It sorts them by descending time, and keeps the costliest, or none if the samples are
 * too few. */
void callers_finish(struct call_site *site);
