#include "reporter/model/sketch.h"

#include <stdbool.h>

#include "reporter/model/fields.h"
#include "reporter/util/arrays.h"

/* This is more than one rank keeps, since the instances add up where ranks use a call site with
 * different communicators. */
enum {
	MAX_INSTANCES = 256
};

struct sketch sketch_new(uint64_t threshold)
{
	return (struct sketch){threshold, array_new(struct collective_instance)};
}

void sketch_clear(struct sketch *sketch)
{
	g_clear_pointer(&sketch->instances, g_array_unref);
}

static uint64_t priority_of(const struct collective_instance *instance)
{
	return instance->id / instance->weight;
}

static int compare_instances(const void *a, const void *b)
{
	const struct collective_instance *first = a;
	const struct collective_instance *second = b;

	if (first->id == second->id && first->weight == second->weight)
		return ORDER(first->members, second->members);
	if (priority_of(first) == priority_of(second))
		return ORDER(first->id, second->id);
	return ORDER(priority_of(first), priority_of(second));
}

static void add_instance(void *sum, const void *more)
{
	fields_merge(&instance_record, sum, more, false);
}

void sketch_tidy(struct sketch *sketch)
{
	const struct collective_instance *instances =
		(struct collective_instance *)sketch->instances->data;
	unsigned kept;

	sort_and_sum(sketch->instances, compare_instances, add_instance);
	kept = sketch->instances->len;
	if (kept > MAX_INSTANCES)
		sketch->threshold = MIN(sketch->threshold, priority_of(&instances[MAX_INSTANCES]));
	while (kept > 0 && priority_of(&instances[kept - 1]) >= sketch->threshold)
		kept--;
	g_array_set_size(sketch->instances, kept);
}

void sketch_add(struct sketch *sum, const struct sketch *more)
{
	if (!more->instances)
		return;
	if (!sum->instances) {
		*sum = (struct sketch){more->threshold, array_copy(more->instances)};
		return;
	}
	sum->threshold = MIN(sum->threshold, more->threshold);
	g_array_append_vals(sum->instances, more->instances->data, more->instances->len);
	sketch_tidy(sum);
}
