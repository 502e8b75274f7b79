#include "reporter/model/attempts.h"

enum {
	MAX_SKEW_S = 300, /* beyond this, munge refuses the node's messages */
};

static int64_t distance_s(const struct job_record *record, int64_t time_s)
{
	if (time_s < record->start_unix_s)
		return record->start_unix_s - time_s;
	return record->end_unix_s && time_s > record->end_unix_s ? time_s - record->end_unix_s : 0;
}

static const struct job_record *record_of(const struct part *part, const GArray *records)
{
	const struct job_record *nearest = NULL;
	int64_t allowed_s = MAX_SKEW_S;

	for (unsigned i = 0; records && i < records->len; i++) {
		const struct job_record *record = &g_array_index(records, struct job_record, i);

		/* If a record is still open, the part may belong to it, since accounting can lag
		 * behind. So the part must then be close to an ended record to be counted to that
		 * one. */
		if (!record->end_unix_s)
			allowed_s = ATTEMPTS_USUAL_SKEW_S;
		if (record->start_unix_s &&
		    (!nearest || distance_s(record, part->start_unix_s) <=
					 distance_s(nearest, part->start_unix_s)))
			nearest = record;
	}
	if (!nearest || !nearest->end_unix_s || distance_s(nearest, part->start_unix_s) > allowed_s)
		return NULL;
	return nearest;
}

bool part_overlaps(const struct part *first, const struct part *other)
{
	return other->start_unix_s <= first->end_unix_s + ATTEMPTS_USUAL_SKEW_S;
}

static bool belongs(const struct attempt *attempt, const struct part *part,
		    const struct job_record *record)
{
	if (record || attempt->record)
		return record == attempt->record;
	return part_overlaps(&g_array_index(attempt->parts, struct part, 0), part);
}

static int compare_parts(const void *a, const void *b)
{
	const struct part *first = a;
	const struct part *second = b;

	return ORDER(first->start_unix_s, second->start_unix_s)
		       ?: g_strcmp0(first->name, second->name);
}

static void attempt_free(void *attempt)
{
	g_array_unref(((struct attempt *)attempt)->parts);
	g_free(attempt);
}

GPtrArray *attempts_of(const GArray *parts, const GArray *records)
{
	GPtrArray *attempts = g_ptr_array_new_with_free_func(attempt_free);
	g_autoptr(GArray) sorted = array_copy(parts);
	struct attempt *current = NULL;

	g_array_sort(sorted, compare_parts);
	array_for_each(const struct part, part, sorted) {
		const struct job_record *record = record_of(part, records);

		if (!current || !belongs(current, part, record)) {
			current = g_new(struct attempt, 1);
			*current = (struct attempt){record, array_new(struct part)};
			g_ptr_array_add(attempts, current);
		}
		g_array_append_vals(current->parts, part, 1);
	}
	return attempts;
}
