/* A sketch is a small random subset of the instances of a collective at one call site (one location
 * in the program that calls the collective). An instance is one execution of the collective, in
 * which each member of the communicator makes one call. analysis/waiting.h uses the sketches to
 * tell the time spent waiting for late ranks from the time of the transfer itself.
 *
 * This is priority sampling. All members give an instance the same random id and the same weight,
 * and a sketch holds every instance whose priority, id / weight, is below its threshold. So ranks
 * keep the same instances without sending a message, and sketches can be added in any order. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct collective_instance {
	uint64_t id;	  /* evenly distributed below 2^63 */
	uint64_t weight;  /* grows with its bytes, so that large instances are kept more often */
	uint32_t members; /* the size of the communicator */
	uint32_t ranks;	  /* how many of the members' calls have been added to this sketch */
	double min_s;	  /* the time of the shortest of those calls */
};

struct sketch {
	uint64_t threshold;
	GArray *instances; /* of struct collective_instance; NULL if the call site has no sketch */
};

/* Gives a pointer to the instance INDEX of SKETCH. */
#define sketch_instance(sketch, index)                                                             \
	(&g_array_index((sketch)->instances, struct collective_instance, index))

/* Returns a sketch that has THRESHOLD and no instances yet. sketch_clear() frees it. */
struct sketch sketch_new(uint64_t threshold);

/* Frees the instances, if there are any, and sets `instances` to NULL. */
void sketch_clear(struct sketch *sketch);

/* Restores the form of SKETCH after instances have been appended to it: it sorts them by priority,
 * joins those with one id, lowers the threshold if there are too many, and drops all that are not
 * below the threshold. No weight may be 0. */
void sketch_tidy(struct sketch *sketch);

/* Adds the instances of MORE to SUM, which takes the lower of the two thresholds. If either has
 * NULL for its instances, the result is equal to the other. */
void sketch_add(struct sketch *sum, const struct sketch *more);
