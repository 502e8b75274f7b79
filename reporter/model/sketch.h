/* The sampled instances of a collective at one site: all whose priority lies below a threshold, as
 * in common/rank_file.h. Any order of adding gives the same. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct collective_instance {
	uint64_t name;
	uint64_t weight;
	uint32_t members;
	uint32_t ranks; /* how many of those have been seen at this site */
	double least_s; /* the shortest of their calls */
};

struct sketch {
	uint64_t threshold;
	GArray *instances; /* of struct collective_instance; NULL if there is no sketch */
};

#define sketch_instance(sketch, index)                                                             \
	(&g_array_index((sketch)->instances, struct collective_instance, index))

struct sketch sketch_new(uint64_t threshold);
void sketch_clear(struct sketch *sketch);

/* Sorts the samples, joins those of one instance, and keeps to the threshold and to a bounded
 * number. Call it after appending any. */
void sketch_tidy(struct sketch *sketch);

/* Either may be no sketch. */
void sketch_add(struct sketch *sum, const struct sketch *more);
