#include "reporter/model/sketch.h"

#include <stdbool.h>

#include "reporter/model/arrays.h"
#include "reporter/model/sorting.h"

/* One rank keeps fewer. More come together where ranks use a site with different communicators. */
enum {
	MAX_SAMPLES = 256
};

struct sketch sketch_new(uint64_t threshold)
{
	return (struct sketch){threshold, g_array_new(false, false, sizeof(struct sample))};
}

void sketch_clear(struct sketch *sketch)
{
	g_clear_pointer(&sketch->samples, g_array_unref);
}

static uint64_t priority_of(const struct sample *sample)
{
	return sample->name / sample->weight;
}

static int compare_samples(const void *a, const void *b)
{
	const struct sample *first = a;
	const struct sample *second = b;

	if (first->name == second->name && first->weight == second->weight)
		return ORDER(first->members, second->members);
	if (priority_of(first) == priority_of(second))
		return ORDER(first->name, second->name);
	return ORDER(priority_of(first), priority_of(second));
}

static void add_sample(void *sum, const void *more)
{
	const struct sample *other = more;
	struct sample *sample = sum;

	sample->ranks = MIN(sample->ranks + other->ranks, INT32_MAX);
	sample->least_s = MIN(sample->least_s, other->least_s);
}

void sketch_tidy(struct sketch *sketch)
{
	const struct sample *samples = (struct sample *)sketch->samples->data;
	unsigned kept;

	sort_and_join(sketch->samples, compare_samples, add_sample);
	kept = sketch->samples->len;
	if (kept > MAX_SAMPLES)
		sketch->threshold = MIN(sketch->threshold, priority_of(&samples[MAX_SAMPLES]));
	while (kept > 0 && priority_of(&samples[kept - 1]) >= sketch->threshold)
		kept--;
	g_array_set_size(sketch->samples, kept);
}

void sketch_add(struct sketch *sum, const struct sketch *more)
{
	if (!more->samples)
		return;
	if (!sum->samples) {
		*sum = (struct sketch){more->threshold, array_copy(more->samples)};
		return;
	}
	sum->threshold = MIN(sum->threshold, more->threshold);
	g_array_append_vals(sum->samples, more->samples->data, more->samples->len);
	sketch_tidy(sum);
}
