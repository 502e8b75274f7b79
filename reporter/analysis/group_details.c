#include "reporter/analysis/group_details.h"

enum {
	WORST_JOBS_OF_GROUP = 3
};

static void clear_job(void *job)
{
	g_free((char *)((struct past_job *)job)->id);
	g_free((char *)((struct past_job *)job)->name);
}

GArray *worst_jobs_new(void)
{
	GArray *worst = array_new(struct past_job);

	g_array_set_clear_func(worst, clear_job);
	return worst;
}

/* WORST holds at most LIMIT elements, in descending order of the waste at WASTE_OFFSET in each.
 * Inserts a copy of JOB if it belongs among them, and returns that copy, or else NULL. */
static void *insert_by_waste(GArray *worst, const void *job, size_t waste_offset, unsigned limit)
{
	double wasted_core_s = G_STRUCT_MEMBER(double, job, waste_offset);
	size_t size = g_array_get_element_size(worst);
	unsigned position = worst->len;

	while (position > 0 && G_STRUCT_MEMBER(double, worst->data + (position - 1) * size,
					       waste_offset) < wasted_core_s)
		position--;
	if (position == limit || wasted_core_s <= 0)
		return NULL;
	g_array_set_size(worst, MIN(worst->len, limit - 1));
	g_array_insert_vals(worst, position, job, 1);
	return worst->data + position * size;
}

void worst_jobs_offer(GArray *worst, const struct past_job *job, unsigned limit)
{
	struct past_job *copy =
		insert_by_waste(worst, job, offsetof(struct past_job, waste.core_s), limit);

	if (!copy)
		return;
	copy->node_list = NULL;
	copy->id = g_strdup(job->id);
	copy->name = g_strdup(job->name);
}

static void clear_brief_job(void *job)
{
	g_free((char *)((struct brief_job *)job)->id);
	g_free((char *)((struct brief_job *)job)->name);
}

static void offer_brief_job(GArray *worst, const struct past_job *job)
{
	struct brief_job brief = {
		.cluster = job->cluster,
		.user = job->user,
		.program = job->summary.program,
		.finding = job->summary.finding,
		.notes = job->notes,
		.cpus = job->cpus,
		.elapsed_s = job->elapsed_s,
		.efficiency = job->summary.loss.parallel,
		.wasted_core_s = job->waste.core_s,
	};
	struct brief_job *copy = insert_by_waste(
		worst, &brief, offsetof(struct brief_job, wasted_core_s), WORST_JOBS_OF_GROUP);

	if (!copy)
		return;
	copy->id = g_strdup(job->id);
	copy->name = g_strdup(job->name);
	memcpy(copy->wasted_on, job->waste.largest, sizeof(copy->wasted_on));
}

struct group_details *group_details_new(void)
{
	struct group_details *details = g_new(struct group_details, 1);

	*details = (struct group_details){array_new(struct brief_job), array_new(struct day_sums)};
	g_array_set_clear_func(details->worst, clear_brief_job);
	return details;
}

void group_details_free(struct group_details *details)
{
	if (!details)
		return;
	g_array_unref(details->worst);
	g_array_unref(details->days);
	g_free(details);
}

/* Jobs come roughly in the order of time, so the search starts with the latest day. */
static struct day_sums *find_or_add_day(GArray *days, GQuark day, double end_unix_s)
{
	for (unsigned i = days->len; i-- > 0;)
		if (g_array_index(days, struct day_sums, i).day == day)
			return &g_array_index(days, struct day_sums, i);
	g_array_append_vals(days, &(struct day_sums){day, .end_unix_s = (uint32_t)end_unix_s}, 1);
	return &g_array_index(days, struct day_sums, days->len - 1);
}

void group_details_add(struct group_details *details, const struct past_job *job, const char *day)
{
	struct day_sums *sums =
		find_or_add_day(details->days, g_quark_from_string(day), job->end_unix_s);

	sums->core_s += (float)job->core_s;
	sums->wasted_core_s += (float)job->waste.core_s;
	offer_brief_job(details->worst, job);
}
