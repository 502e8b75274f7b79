#include "reporter/render/text/top.h"

#include <math.h>

#include "reporter/analysis/efficiency.h"
#include "reporter/render/table.h"
#include "reporter/render/text/overview.h"
#include "reporter/render/text/rank_states.h"

enum {
	MAX_RUNS = 3,
	NAME_WIDTH = 10,	  /* of a user and of a program */
	FIXED_COLUMNS_WIDTH = 33, /* of the two shares, a rate of eight digits and the gaps */
	MIN_WHERE_WIDTH = 8
};

/* The calls at one call site since the previous screen or, on the first screen, since the start. */
struct activity {
	const struct call_site *site;
	double seconds;
	double count;
};

/* Returns RUN as BEFORE has it, or NULL. It must have the same ranks and be earlier, so that its
 * figures can be subtracted. */
static const struct run *find_earlier_run(const struct run *run, const struct profile *before)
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

static int by_descending_time(const void *a, const void *b)
{
	return ORDER(((const struct activity *)b)->seconds, ((const struct activity *)a)->seconds);
}

static GArray *activities_of(const struct run *run, const struct run *old)
{
	g_autoptr(GHashTable) old_stats_by_key =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GArray *activities = array_new(struct activity);

	for (unsigned i = 0; old && i < old->sites->len; i++)
		g_hash_table_insert(old_stats_by_key, site_key(old->sites->pdata[i]),
				    &((struct call_site *)old->sites->pdata[i])->stats);
	pointers_for_each(const struct call_site, site, run->sites) {
		g_autofree char *key = site_key(site);
		const struct call_stats *earlier = g_hash_table_lookup(old_stats_by_key, key);
		struct activity activity = {
			site, MAX(site->stats.seconds - (earlier ? earlier->seconds : 0), 0),
			MAX((double)site->stats.count - (earlier ? (double)earlier->count : 0), 0)};

		if (!is_init_or_finalize(site->name))
			g_array_append_val(activities, activity);
	}
	g_array_sort(activities, by_descending_time);
	return activities;
}

static double share(double part, double whole)
{
	return whole > 0 ? part / whole : NAN;
}

static long room_for_locations(struct text_buffer *out, const GArray *activities)
{
	size_t name_width = 0;
	size_t count_width = strlen("Calls");

	array_for_each(const struct activity, activity, activities) {
		name_width = MAX(name_width, strlen(activity->site->name));
		count_width = MAX(count_width, strlen(decimal(out, activity->site->stats.count)));
	}
	return MAX(WRAP_WIDTH - FIXED_COLUMNS_WIDTH - (long)(name_width + count_width),
		   MIN_WHERE_WIDTH);
}

static void describe_activity(struct text_buffer *out, const struct run *run, const struct run *old)
{
	g_autoptr(GArray) activities = activities_of(run, old);
	table_t *table = table_new("<Call|Lately|Calls/s|Overall|Calls|<Where");
	struct time_sums sums = time_sums_of_run(run);
	struct time_sums earlier = old ? time_sums_of_run(old) : (struct time_sums){0};
	double recent_s = old ? sums.elapsed_s - earlier.elapsed_s : 0;
	double span_s = sums.duration_s - earlier.duration_s;
	long where_width;

	say(out, "\nTime in MPI: %s overall", percent(out, efficiency_of(sums).mpi_share));
	if (old)
		say(out, ", %s in the last %s",
		    percent(out, CLAMP((sums.mpi_s - earlier.mpi_s) / recent_s, 0, 1)),
		    seconds(out, span_s));
	say(out, "\n");
	g_array_set_size(activities, MIN(activities->len, text_limit(out, TOP_ROWS)));
	where_width = text_limit(out, room_for_locations(out, activities));
	array_for_each(const struct activity, activity, activities) {
		const struct call_site *site = activity->site;

		table_add_row(
			table, printable(out, site->name),
			old ? percent(out, share(activity->seconds, recent_s)) : "-",
			old && span_s > 0 ? formatted(out, "%.0f", activity->count / span_s) : "-",
			percent(out, share(site->stats.seconds, sums.elapsed_s)),
			decimal(out, site->stats.count),
			keep(out,
			     format_head(keep(out, format_location(&site->location, where_width)),
					 where_width)));
	}
	table_finish(table, out->text);
}

/* Finishes OUT, and returns its text with the lines broken that a usual terminal has no room for.
 */
static char *fit_to_screen(struct text_buffer *out)
{
	g_auto(GStrv) lines = g_strsplit(out->text->str, "\n", -1);

	g_string_truncate(out->text, 0);
	for (char **line = lines; *line && line[1]; line++)
		say(out, "%s", keep(out, format_folded(*line, text_limit(out, WRAP_WIDTH))));
	return text_buffer_finish(out);
}

char *top_render_diagnosis(const struct profile *now, const struct run *run)
{
	struct text_buffer out = text_buffer_new(false);

	overview_describe_run(&out, overview_title(&out, now), run);
	rank_states_describe(&out, run);
	return text_buffer_finish(&out);
}

char *top_render(const struct profile *now, const struct profile *before, bool shows_all)
{
	struct text_buffer out = text_buffer_new(shows_all);
	const char *title = overview_title(&out, now);
	unsigned running = 0;

	pointers_for_each(const struct run, run, now->runs) {
		if (!run_is_running(run) || running++ >= text_limit(&out, MAX_RUNS))
			continue;
		say(&out, "%s", running > 1 ? "\n" : "");
		overview_describe_run(&out, title, run);
		rank_states_describe(&out, run);
		describe_activity(&out, run, find_earlier_run(run, before));
	}
	if (running == 0)
		say(&out, "%s: no MPI program is running at the moment.\n", title);
	else if (running > text_limit(&out, MAX_RUNS))
		say(&out, "\n--all shows %s.\n", counted(&out, running - MAX_RUNS, "more run"));
	overview_describe_missing(&out, now);
	return fit_to_screen(&out);
}

char *top_render_jobs(const GArray *jobs)
{
	struct text_buffer out = text_buffer_new(false);
	table_t *table = table_new("<JobID|<User|<Program|CPUs|Elapsed|MPI|<State");
	const char *stalled_id = NULL;
	unsigned stalled = 0;
	unsigned skipped = 0;

	array_for_each(const struct running_job, job, jobs) {
		table_add_row(
			table, printable(&out, job->id),
			shortened(&out, format_head, job->user, NAME_WIDTH),
			shortened(&out, format_head, job->program ? job->program : "-", NAME_WIDTH),
			decimal(&out, job->cpus), keep(&out, format_duration(job->elapsed_s)),
			isnan(job->mpi_share) ? "-" : percent(&out, job->mpi_share),
			job->stalled_s > 0
				? formatted(&out, "stalled %s", seconds(&out, job->stalled_s))
				: job->state);
		if (job->stalled_s > 0 && !stalled++)
			stalled_id = job->id;
		skipped += strcmp(job->state, "skipped") == 0;
	}
	say(&out, "%s\n",
	    jobs->len ? counted(&out, jobs->len, "running job") : "No job is running.");
	table_finish(table, out.text);
	if (stalled)
		say(&out, "\nTo see who waits for whom, run: mpi-profile top %s\n",
		    printable(&out, stalled_id));
	if (skipped)
		say(&out, "\nTo spare Slurm, %s of them %s skipped; see --limit.\n",
		    decimal(&out, skipped), skipped == 1 ? "was" : "were");
	return fit_to_screen(&out);
}
