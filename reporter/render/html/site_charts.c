#include "reporter/render/html/site_charts.h"

#include "reporter/render/html/chart.h"

/* A smaller change in the share of waste is called none. */
#define MIN_CHANGE 0.02

enum {
	DAY_S = 24 * 3600,
	MAX_DAYS = 35,		  /* for a longer period, the charts are by week */
	MAX_GROUP_INTERVALS = 53, /* the latest, in the chart of one group */
};

struct interval {
	const char *name;  /* from cluster_stats_time_name() */
	const char *start; /* the date of its first day */
};

/* One column of a chart of waste. */
struct waste_column {
	const struct interval *interval;
	double core_s;
	struct waste waste; /* whose parts may all be 0 */
};

#define interval_at(intervals, index) (&g_array_index((intervals)->list, struct interval, index))

static const char *first_day(enum grouping grouping, double time_unix_s)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_local((gint64)time_unix_s);
	g_autoptr(GDateTime) monday =
		time && grouping == BY_WEEK
			? g_date_time_add_days(time, 1 - g_date_time_get_day_of_week(time))
			: NULL;

	return cluster_stats_time_name(BY_DAY,
				       monday ? (double)g_date_time_to_unix(monday) : time_unix_s);
}

struct intervals intervals_of(const struct cluster_stats *stats)
{
	double span_s = stats->last_end_unix_s - stats->first_end_unix_s;
	struct intervals intervals = {span_s > (double)MAX_DAYS * DAY_S ? BY_WEEK : BY_DAY,
				      array_new(struct interval)};
	const char *previous = NULL;

	/* The steps are half days, so as not to skip a day of 23 hours when the clocks change. */
	for (int half = 0; half <= (int)(2 * span_s / DAY_S) + 1; half++) {
		double time_unix_s =
			MIN(stats->first_end_unix_s + half * 0.5 * DAY_S, stats->last_end_unix_s);
		const char *name = cluster_stats_time_name(intervals.grouping, time_unix_s);

		if (name != previous)
			g_array_append_vals(intervals.list,
					    &(struct interval){name, first_day(intervals.grouping,
									       time_unix_s)},
					    1);
		previous = name;
	}
	return intervals;
}

void intervals_clear(struct intervals *intervals)
{
	g_array_unref(intervals->list);
}

const char *waste_title(enum share share)
{
	return share == SHARE_UNKNOWN ? "In MPI, by older summaries" : share_title(share);
}

static void add_column(struct chart *chart, const struct intervals *intervals,
		       const struct interval *interval, const char *figures)
{
	chart_add_column(chart, interval->start,
			 formatted(&chart->texts, "%s%s: %s",
				   intervals->grouping == BY_WEEK ? "The week from " : "",
				   interval->start, figures));
}

static json_t *finish_over_time(struct chart *chart)
{
	chart_label_columns(chart, LABEL_AT_END);
	return chart_finish(chart);
}

/* Compares the two halves of the time from the first of the COLUMNS with jobs to the last. */
static char *direction_of(const GArray *columns)
{
	const struct waste_column *first = NULL, *last = NULL;
	double core_s[2] = {0}, wasted_core_s[2] = {0};
	double before, after;

	array_for_each(const struct waste_column, column, columns) {
		first = !first && column->core_s > 0 ? column : first;
		last = column->core_s > 0 ? column : last;
	}
	if (!first || first == last)
		return g_strdup("Waste over time: the jobs span too short a time for a trend");
	for (const struct waste_column *column = first; column <= last; column++) {
		bool is_late = 2 * (column - first) > last - first;

		core_s[is_late] += column->core_s;
		wasted_core_s[is_late] += column->waste.core_s;
	}
	before = wasted_core_s[0] / core_s[0];
	after = wasted_core_s[1] / core_s[1];
	return g_strdup_printf("Waste %s: %.0f%% of the core-hours before %s, and %.0f%% since",
			       fabs(after - before) < MIN_CHANGE ? "is steady"
			       : after > before			 ? "has risen"
								 : "has fallen",
			       100 * before, first[(last - first) / 2 + 1].interval->start,
			       100 * after);
}

static json_t *trend_json(const GArray *columns, const struct intervals *intervals, bool has_parts)
{
	bool has_share[SHARE_COUNT] = {0};
	double max_core_s = 0;
	struct chart chart;
	struct text_buffer *out = &chart.texts;

	array_for_each(const struct waste_column, column, columns)
		max_core_s = MAX(max_core_s, column->core_s);
	chart = chart_new("Core-hours over time, and how many were wasted", max_core_s / 3600,
			  "hours");
	array_for_each(const struct waste_column, column, columns) {
		add_column(&chart, intervals, column->interval,
			   column->core_s > 0
				   ? formatted(out, "%s of %s core-hours wasted (%s)",
					       filtered(out, column->waste.core_s / 3600, "hours"),
					       filtered(out, column->core_s / 3600, "hours"),
					       percent(out, column->waste.core_s / column->core_s))
				   : "no job with a complete profile");
		for (int share = 0; has_parts && share < SHARE_COUNT; share++) {
			chart_stack(&chart, waste_name(share),
				    column->waste.by_share_core_s[share] / 3600);
			has_share[share] |= column->waste.by_share_core_s[share] > 0;
		}
		chart_stack(&chart, "wasted", has_parts ? 0 : column->waste.core_s / 3600);
		chart_stack(&chart, "useful", (column->core_s - column->waste.core_s) / 3600);
	}
	chart_add_legend(&chart, "useful", "Core-hours not wasted");
	if (!has_parts)
		chart_add_legend(&chart, "wasted", "Wasted");
	for (int share = 0; share < SHARE_COUNT; share++)
		if (has_share[share])
			chart_add_legend(&chart, waste_name(share), waste_title(share));
	return json_pack("{so so}", "chart", finish_over_time(&chart), "direction",
			 json_string_take(direction_of(columns)));
}

json_t *site_charts_group_trend(const struct group_details *details,
				const struct intervals *intervals)
{
	g_autoptr(GArray) columns = array_new(struct waste_column);
	unsigned count = intervals->list->len;

	for (unsigned i = count - MIN(count, MAX_GROUP_INTERVALS); i < count; i++)
		g_array_append_vals(
			columns, &(struct waste_column){.interval = interval_at(intervals, i)}, 1);
	array_for_each(const struct day_sums, day, details->days) {
		const char *name = cluster_stats_time_name(intervals->grouping, day->end_unix_s);

		array_for_each(struct waste_column, column, columns) {
			column->core_s += column->interval->name == name ? day->core_s : 0;
			column->waste.core_s +=
				column->interval->name == name ? day->wasted_core_s : 0;
		}
	}
	return trend_json(columns, intervals, false);
}

static void add_coverage_column(struct chart *chart, const struct intervals *intervals,
				const struct interval *interval,
				const double coverage[COVERAGE_COUNT])
{
	struct text_buffer *out = &chart->texts;

	add_column(chart, intervals, interval,
		   isnan(coverage[0])
			   ? "no job"
			   : formatted(out,
				       "%s profiled, %s partial, %s without MPI, %s not profiled",
				       percent(out, coverage[COVERAGE_PROFILED]),
				       percent(out, coverage[COVERAGE_PARTIAL]),
				       percent(out, coverage[COVERAGE_NO_MPI]),
				       percent(out, coverage[COVERAGE_UNPROFILED])));
	for (int i = 0; i < COVERAGE_COUNT; i++)
		chart_stack(chart, coverage_name(i), coverage[i]);
}

static const char *efficiency_text(struct text_buffer *out, const struct group *group)
{
	if (!(group->loss.held_core_s > 0))
		return "no job with a complete profile";
	return formatted(out,
			 "efficiency %.2f over %s, which lost %s core-hours to imbalance and %s to "
			 "communication",
			 group->loss.parallel, counted(out, (uint64_t)group->jobs, "job"),
			 filtered(out, group->loss.imbalance_core_s / 3600, "hours"),
			 filtered(out, group->loss.communication_core_s / 3600, "hours"));
}

static void put_charts_over_time(json_t *values, const struct cluster_stats *stats,
				 const struct intervals *intervals)
{
	static const char *const coverage_titles[COVERAGE_COUNT] = {"profiled", "partial",
								    "without MPI", "not profiled"};
	struct chart efficiency = chart_new("Parallel efficiency over time", 1, "ratio");
	struct chart coverage =
		chart_new("The share of core-hours that was profiled, over time", 1, "percent");
	g_autoptr(GArray) columns = array_new(struct waste_column);
	const char *noun = grouping_name(intervals->grouping);
	json_t *trend;

	array_for_each(const struct interval, interval, intervals->list) {
		struct group group = cluster_stats_group(stats, intervals->grouping, interval->name,
							 KIND_COMPLETE);

		g_array_append_vals(
			columns,
			isnan(group.waste.core_s)
				? &(struct waste_column){.interval = interval}
				: &(struct waste_column){interval, group.core_s, group.waste},
			1);
		add_column(&efficiency, intervals, interval,
			   efficiency_text(&efficiency.texts, &group));
		chart_add_level(&efficiency, group.loss.parallel, 0, NULL);
		add_coverage_column(&coverage, intervals, interval, group.coverage);
	}
	chart_add_legend(&efficiency, "mean", "parallel efficiency");
	chart_shade_acceptable(&efficiency);
	for (int i = 0; i < COVERAGE_COUNT; i++)
		chart_add_legend(&coverage, coverage_name(i), coverage_titles[i]);
	trend = trend_json(columns, intervals, true);
	put_text(trend, "note",
		 formatted(&coverage.texts,
			   "A column is a %s. The first and the last may lie partly outside the "
			   "period.",
			   noun));
	put_value(values, "trend", trend);
	put_text(values, "interval", noun);
	put_value(values, "efficiency_chart", finish_over_time(&efficiency));
	put_value(values, "coverage_chart", finish_over_time(&coverage));
}

/* A bubble stands for one band of efficiency, at the mean of its jobs. Its area is their core time.
 */
static void add_size_column(struct chart *chart, const struct cluster_stats *stats, unsigned size,
			    double max_core_s)
{
	struct group group =
		cluster_stats_group(stats, BY_SIZE, cluster_stats_size_name(size), KIND_COMPLETE);
	struct text_buffer *out = &chart->texts;

	chart_add_column(chart,
			 size < 10 ? decimal(out, 1U << size)
				   : formatted(out, "%uk", 1U << (size - 10)),
			 formatted(out, "%s: %s", group.name, efficiency_text(out, &group)));
	for (const struct efficiency_band *band = stats->bands[size];
	     band < stats->bands[size] + EFFICIENCY_BANDS; band++)
		if (band->held_core_s > 0)
			chart_add_level(
				chart, band->useful_core_s / band->held_core_s,
				sqrt(band->held_core_s / max_core_s),
				formatted(out, "%s: %s core-hours at an efficiency of about %.2f",
					  group.name,
					  filtered(out, band->held_core_s / 3600, "hours"),
					  band->useful_core_s / band->held_core_s));
	chart_add_level(chart, group.loss.parallel, 0, NULL);
}

/* The chart has a column for each power of two CPUs, from the smallest to the largest with a job.
 */
static json_t *size_chart_json(const struct cluster_stats *stats)
{
	struct chart chart = chart_new("Parallel efficiency for each size of job", 1, "ratio");
	unsigned first = JOB_SIZE_CLASSES;
	unsigned last = 0;
	double max_core_s = 0;

	for (unsigned size = 0; size < JOB_SIZE_CLASSES; size++) {
		for (int band = 0; band < EFFICIENCY_BANDS; band++) {
			if (stats->bands[size][band].held_core_s <= 0)
				continue;
			max_core_s = MAX(max_core_s, stats->bands[size][band].held_core_s);
			first = MIN(first, size);
			last = size;
		}
	}
	for (unsigned size = first; size <= last; size++)
		add_size_column(&chart, stats, size, max_core_s);
	chart_add_legend(&chart, "bubble", "core-hours, by area");
	chart_add_legend(&chart, "mean", "all jobs of that size");
	chart_shade_acceptable(&chart);
	chart_label_columns(&chart, LABEL_AT_END);
	return chart_finish(&chart);
}

json_t *site_charts_values(const struct cluster_stats *stats, const struct intervals *intervals)
{
	json_t *values = json_pack("{so}", "size_chart", size_chart_json(stats));

	put_charts_over_time(values, stats, intervals);
	return values;
}
