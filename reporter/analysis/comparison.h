/* Two jobs side by side. Calls are means over the ranks of a run, summed over its job's runs, so
 * that jobs of different sizes can be compared. */
#pragma once

#include "reporter/model/profile.h"

enum {
	BEFORE,
	AFTER,
	SIDES
};

struct amount {
	double count, seconds, bytes;
	double wait_s;		  /* NAN if it is unknown */
	struct location location; /* the first of so many sites */
	unsigned sites;
	bool is_estimated; /* its time */
};

/* A function, or sites that are taken for the same. One side may have none. */
struct change {
	const char *name;
	struct amount amounts[SIDES];
};

struct comparison {
	const struct profile *profiles[SIDES];
	GArray *functions; /* both of struct change, by the falling size of the change in time */
	GArray *sites;
};

static inline double change_s(const struct change *change)
{
	return change->amounts[AFTER].seconds - change->amounts[BEFORE].seconds;
}

struct comparison comparison_of(const struct profile *before, const struct profile *after);
void comparison_clear(struct comparison *comparison);

typedef struct comparison comparison_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(comparison_t, comparison_clear)
