/* Sums the sampled callers of a call site (model/callers.h) up for a reader. A call site is one MPI
 * function as called from one location. If that lies in a library, the reader wants to know which
 * of the library's functions have led to it, and from which line of the user's own code. */
#pragma once

#include "reporter/model/callers.h"

enum {
	CHAIN_NEAREST = 3
};

/* The callers that have the same nearest functions, and the same line of the user's own code. */
struct caller_chain {
	double share; /* of the call site's time */
	/* The frames outwards from the call site, one for each function, up to the user's own code.
	 * Unused elements are NULL. */
	const struct location *nearest[CHAIN_NEAREST];
	const struct location *own; /* the innermost caller in the user's own code, or NULL */
	bool skips_frames;	    /* there are further frames between `nearest` and `own` */
};

/* Returns whether LOCATION is in the user's own code: in the executable, or in a Python file that
 * is not installed. */
bool location_is_own(const struct location *location);

/* Returns the chains of SITE by descending share, as an array of struct caller_chain that the
 * caller unrefs. They point into SITE. The array is empty if the site has no callers. */
GArray *caller_chains_of(const struct call_site *site);

/* Returns CHAIN as printable text, such as "dot < solve < ... < heat.c:12 in main", which the
 * caller frees. Each name is shortened to WIDTH. */
char *caller_chain_text(const struct caller_chain *chain, long width);

/* Returns the one frame of CHAIN that tells most, in the same way: the user's line if that is
 * known, and else the nearest caller. */
char *caller_chain_brief(const struct caller_chain *chain, long width);
