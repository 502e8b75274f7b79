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

void worst_jobs_offer(GArray *worst, const struct past_job *job, unsigned limit)
{
	double wasted_core_s = job->waste.core_s;
	unsigned position = worst->len;
	struct past_job copy;

	while (position > 0 &&
	       g_array_index(worst, struct past_job, position - 1).waste.core_s < wasted_core_s)
		position--;
	if (position == limit || wasted_core_s <= 0)
		return;
	copy = *job;
	copy.node_list = NULL;
	copy.id = g_strdup(job->id);
	copy.name = g_strdup(job->name);
	g_array_insert_val(worst, position, copy);
	g_array_set_size(worst, MIN(worst->len, limit));
}

struct group_details *group_details_new(void)
{
	struct group_details *details = g_new(struct group_details, 1);

	*details = (struct group_details){worst_jobs_new(), array_new(struct day_sums)};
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
static struct day_sums *find_or_add_day(GArray *days, const char *day, double end_unix_s)
{
	for (unsigned i = days->len; i-- > 0;)
		if (g_array_index(days, struct day_sums, i).day == day)
			return &g_array_index(days, struct day_sums, i);
	g_array_append_vals(days, &(struct day_sums){day, .end_unix_s = end_unix_s}, 1);
	return &g_array_index(days, struct day_sums, days->len - 1);
}

void group_details_add(struct group_details *details, const struct past_job *job, const char *day)
{
	struct day_sums *sums = find_or_add_day(details->days, day, job->end_unix_s);

	sums->core_s += job->core_s;
	sums->wasted_core_s += job->waste.core_s;
	worst_jobs_offer(details->worst, job, WORST_JOBS_OF_GROUP);
}
