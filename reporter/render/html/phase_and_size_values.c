/* A run's regions, the histograms of its sizes, and its share of time in MPI as it went on. */
#include "reporter/analysis/efficiency.h"
#include "reporter/render/html/chart.h"
#include "reporter/render/html/run_values.h"
#include "reporter/render/text/regions_report.h"

enum {
	MIN_SIZE_COLUMNS = 8 /* in a histogram */
};

static void add_region_row(json_t *rows, const struct region *region, double elapsed_s)
{
	g_autoptr(GArray) functions = region_functions_by_time(region);
	json_t *row = add_object(rows);
	json_t *function_rows = put_list(row, "functions");

	put_text(row, "name", region->name);
	put_flag(row, "is_unfinished", region->is_unfinished);
	put_number(row, "rank_count", region->ranks);
	put_number(row, "entries", (double)region->entries / region->ranks);
	put_number(row, "seconds", region->seconds / region->ranks);
	put_number(row, "share", region->seconds / elapsed_s);
	put_number(row, "mpi_share", region->mpi_s / region->seconds);
	put_number(row, "balance", region_balance(region));
	put_flag(row, "has_functions", functions->len > 0);
	array_for_each(const struct region_function, function, functions) {
		json_t *function_row = add_object(function_rows);

		put_text(function_row, "name", function->name);
		put_number(function_row, "count", (double)function->count);
		put_number(function_row, "seconds", function->seconds);
		put_number(function_row, "bytes", (double)function->bytes);
	}
}

static json_t *regions_json(const struct run *run)
{
	g_autoptr(GArray) regions = regions_by_time(run->regions);
	double elapsed_s = time_sums_of_run(run).elapsed_s;
	struct text_buffer notes = text_buffer_new(false);
	json_t *values = json_object();
	json_t *rows = put_list(values, "rows");

	array_for_each(const struct region, region, regions)
		add_region_row(rows, region, elapsed_s);
	regions_report_explain(&notes, run, regions);
	put_value(values, "notes", lines_json(&notes, false));
	return values;
}

static json_t *histogram_json(const struct sizes *sizes)
{
	unsigned first = RANK_SIZE_CLASSES - MIN_SIZE_COLUMNS;
	unsigned last = 0;
	uint64_t max_count = 0;
	struct chart chart;

	for (unsigned class = 1; class < RANK_SIZE_CLASSES; ++class) {
		if (sizes->counts[class]) {
			first = MIN(first, class);
			last = MAX(class, first + MIN_SIZE_COLUMNS - 1);
			max_count = MAX(max_count, sizes->counts[class]);
		}
	}
	if (max_count == 0)
		return json_null();
	chart = chart_new("How many there were of each size", (double)max_count, "count");
	for (unsigned class = first; class <= last; class ++) {
		const char *name = keep(&chart.texts, format_size_class(class));
		double count = (double)sizes->counts[class];

		chart_add_column(&chart, name,
				 formatted(&chart.texts, "from %s to twice that: %s", name,
					   filtered(&chart.texts, count, "count")));
		chart_stack(&chart, "communication", count);
	}
	chart_label_columns(&chart, LABEL_AT_START);
	return chart_finish(&chart);
}

static json_t *sizes_json(const struct run *run)
{
	static const char *const titles[CALL_CLASSES_WITH_BYTES] = {
		"Point-to-point messages", "Collectives", "One-sided transfers",
		"Reads and writes"};
	json_t *list = json_array();

	for (int class = 0; class < CALL_CLASSES_WITH_BYTES; ++class) {
		struct sizes sizes = run_sizes(run, class);

		if (sizes.unknown || sizes_below(&sizes, UINT64_MAX))
			list_add(list, json_pack("{ss so sI}", "title", titles[class], "chart",
						 histogram_json(&sizes), "unknown",
						 (json_int_t)sizes.unknown));
	}
	return list;
}

static json_t *time_chart_json(const struct timeline *timeline)
{
	struct chart chart =
		chart_new("The ranks' share of time in MPI, over the run", 1, "percent");
	struct text_buffer *out = &chart.texts;

	for (unsigned i = 0; i < timeline_length(timeline); i++) {
		const char *start = i ? seconds(out, i * timeline->step_s) : "0 s";

		chart_add_column(&chart, start,
				 formatted(out, "from %s: %s", start,
					   percent(out, timeline_share(timeline, i))));
		chart_stack(&chart, "mpi", timeline_share(timeline, i));
	}
	chart_label_columns(&chart, LABEL_AT_START);
	return chart_finish(&chart);
}

json_t *phase_and_size_values(const struct run *run)
{
	json_t *values = json_object();

	put_flag(values, "has_regions", run->regions != NULL);
	if (run->regions)
		put_value(values, "regions", regions_json(run));
	put_value(values, "sizes", sizes_json(run));
	if (timeline_length(&run->timeline))
		put_value(values, "time_chart", time_chart_json(&run->timeline));
	return values;
}
