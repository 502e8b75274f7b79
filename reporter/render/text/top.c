#include "reporter/render/text/top.h"

#include <inttypes.h>
#include <math.h>

#include "reporter/analysis/efficiency.h"
#include "reporter/render/table.h"
#include "reporter/render/text/heading.h"
#include "reporter/render/text/rank_states.h"

enum {
	MAX_RUNS = 3
};

/* A site in the time since the last screen, or else since the start. */
struct activity {
	const struct call_site *site;
	double seconds;
	double count;
};

/* The same ranks at an earlier time, so that the figures can be subtracted; or NULL. */
static const struct run *earlier_self(const struct run *run, const struct profile *before)
{
	for (unsigned i = 0; before && i < before->runs->len; i++) {
		const struct run *old = before->runs->pdata[i];

		if (old->id == run->id && old->size == run->size &&
		    old->start_unix_s == run->start_unix_s && old->ranks->len == run->ranks->len &&
		    run_is_running(old) &&
		    time_sums_of_run(old).elapsed_s < time_sums_of_run(run).elapsed_s)
			return old;
	}
	return NULL;
}

static int by_falling_time(const void *a, const void *b)
{
	double first_s = ((const struct activity *)a)->seconds;
	double second_s = ((const struct activity *)b)->seconds;

	return (first_s < second_s) - (first_s > second_s);
}

static GArray *activities_of(const struct run *run, const struct run *old)
{
	g_autoptr(GHashTable) old_tallies =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GArray *activities = g_array_new(false, false, sizeof(struct activity));

	for (unsigned i = 0; old && i < old->sites->len; i++)
		g_hash_table_insert(old_tallies, site_key(old->sites->pdata[i]),
				    &((struct call_site *)old->sites->pdata[i])->stats);
	for (unsigned i = 0; i < run->sites->len; i++) {
		const struct call_site *site = run->sites->pdata[i];
		g_autofree char *key = site_key(site);
		const struct call_stats *was = g_hash_table_lookup(old_tallies, key);
		struct activity activity = {
			site, MAX(site->stats.seconds - (was ? was->seconds : 0), 0),
			MAX((double)site->stats.count - (was ? (double)was->count : 0), 0)};

		if (!is_init_or_finalize(site->name))
			g_array_append_val(activities, activity);
	}
	g_array_sort(activities, by_falling_time);
	return activities;
}

static double share(double part, double whole)
{
	return whole > 0 ? part / whole : NAN;
}

static void describe_activity(struct text_buffer *out, const struct run *run, const struct run *old)
{
	g_autoptr(GArray) activities = activities_of(run, old);
	struct table *table = table_new("<Call|Lately|Calls/s|Overall|Calls|<Where");
	struct time_sums sums = time_sums_of_run(run);
	struct time_sums was = old ? time_sums_of_run(old) : (struct time_sums){0};
	double lately_s = old ? sums.elapsed_s - was.elapsed_s : 0;
	double span_s = sums.span_s - was.span_s;

	say(out, "\nTime in MPI: %s overall", percent(out, efficiency_of(sums).mpi_share));
	if (old)
		say(out, ", %s in the last %s",
		    percent(out, CLAMP((sums.mpi_s - was.mpi_s) / lately_s, 0, 1)),
		    seconds(out, span_s));
	say(out, "\n");
	for (unsigned i = 0; i < activities->len && i < width(out, TOP_ROWS); i++) {
		const struct activity *activity = &g_array_index(activities, struct activity, i);
		const struct call_site *site = activity->site;

		table_add_row(table,
			      (const char *[]){
				      keep(out, format_printable(site->name)),
				      old ? percent(out, share(activity->seconds, lately_s)) : "-",
				      old && span_s > 0
					      ? keep(out, g_strdup_printf("%.0f",
									  activity->count / span_s))
					      : "-",
				      percent(out, share(site->stats.seconds, sums.elapsed_s)),
				      keep(out, g_strdup_printf("%" PRIu64, site->stats.count)),
				      keep(out, format_location(&site->location,
								width(out, LOCATION_WIDTH))),
			      });
	}
	table_finish(table, out->text);
}

char *top_render(const struct profile *now, const struct profile *before, bool everything)
{
	struct text_buffer out = text_buffer_new(everything);
	const char *title = heading_title(&out, now);
	unsigned running = 0;

	for (unsigned i = 0; i < now->runs->len; i++) {
		const struct run *run = now->runs->pdata[i];

		if (!run_is_running(run) || running++ >= width(&out, MAX_RUNS))
			continue;
		say(&out, "%s", running > 1 ? "\n" : "");
		heading_of_run(&out, title, run);
		rank_states_describe(&out, run);
		describe_activity(&out, run, earlier_self(run, before));
	}
	if (running == 0)
		say(&out, "%s: no MPI program is running at the moment.\n", title);
	else if (running > width(&out, MAX_RUNS))
		say(&out, "\n--all shows %s.\n", counted(&out, running - MAX_RUNS, "more run"));
	heading_of_gaps(&out, now);
	return text_buffer_finish(&out);
}
