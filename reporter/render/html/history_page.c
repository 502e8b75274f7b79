#include "reporter/render/html/history_page.h"

#include "reporter/render/cluster_columns.h"
#include "reporter/render/html/chart.h"
#include "reporter/render/html/template.h"
#include "reporter/render/text/history_text.h"

/* The share of a chart's width that stays free on either side of the dots. */
#define MARGIN 0.02

enum {
	USUAL_SERIES = 30,
	USUAL_ROWS = 100,
	MAX_CHARTS = 4, /* of one series: those of the latest inputs */
	EXPLAINED_JOBS = 3,
	DATE_LABELS = 3,
	DAY_S = 24 * 3600,
};

/* The jobs of one user, program and size, by their start. */
struct series {
	const struct history_entry *entries;
	unsigned count;
	bool has_slower;
};

static double latest_start_unix_s(const struct series *series)
{
	return series->entries[series->count - 1].job.start_unix_s;
}

static int slower_and_latest_first(const void *a, const void *b)
{
	const struct series *first = a;
	const struct series *second = b;

	return ORDER(second->has_slower, first->has_slower)
		       ?: ORDER(latest_start_unix_s(second), latest_start_unix_s(first));
}

static void label_dates(struct chart *chart, double first_unix_s, double span_s)
{
	for (int i = 1; i <= DATE_LABELS; i++) {
		double share = (double)i / DATE_LABELS;

		chart_add_label(chart, 1, MARGIN + (1 - 2 * MARGIN) * (i - 1) / DATE_LABELS,
				MARGIN + (1 - 2 * MARGIN) * share, LABEL_AT_END,
				filtered(&chart->texts, first_unix_s + share * span_s,
					 span_s > DATE_LABELS * DAY_S ? "date" : "time"));
	}
}

/* Each input has its own chart, so that runs which cannot be compared never look like a trend. */
static json_t *chart_json(const GPtrArray *entries)
{
	double first_unix_s = ((const struct history_entry *)entries->pdata[0])->job.start_unix_s;
	double max_s = 0, span_s = 1;
	struct chart chart;
	struct text_buffer *out = &chart.texts;

	pointers_for_each(const struct history_entry, entry, entries) {
		max_s = fmax(max_s, fmax(entry->time_s, entry->usual_s));
		span_s = fmax(span_s, entry->job.start_unix_s - first_unix_s);
	}
	chart = chart_new("The time of each run, by its date", max_s, "seconds");
	chart_add_line(&chart, "reference");
	pointers_for_each(const struct history_entry, entry, entries) {
		double x = MARGIN +
			   (1 - 2 * MARGIN) * (entry->job.start_unix_s - first_unix_s) / span_s;

		if (!isnan(entry->usual_s))
			chart_extend_line(&chart, x, entry->usual_s);
		chart_add_dot(&chart, entry->is_slower > 0 ? "slower" : "measured", x,
			      entry->time_s,
			      formatted(out, "Job %s, %s: %s%s", entry->job.id,
					filtered(out, entry->job.start_unix_s, "time"),
					seconds(out, entry->time_s),
					entry->is_slower > 0
						? formatted(out, ", slower than the usual %s",
							    seconds(out, entry->usual_s))
						: ""));
	}
	chart_add_legend(&chart, "measured", "a run");
	chart_add_legend(&chart, "slower", "a slower run");
	chart_add_legend(&chart, "reference", "the usual time");
	label_dates(&chart, first_unix_s, span_s);
	return chart_finish(&chart);
}

static void put_charts(json_t *values, const struct history_entry *first,
		       const struct history_entry *end)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	json_t *inputs = put_list(values, "inputs");

	for (const struct history_entry *latest = end;
	     latest-- > first && json_array_size(inputs) < MAX_CHARTS;) {
		g_autoptr(GPtrArray) entries = g_ptr_array_new();

		if (!latest->input || !g_hash_table_add(seen, (char *)latest->input))
			continue;
		for (const struct history_entry *entry = first; entry <= latest; entry++)
			if (g_strcmp0(entry->input, latest->input) == 0 && !isnan(entry->time_s))
				g_ptr_array_add(entries, (void *)entry);
		if (entries->len > 1)
			list_add(inputs, json_pack("{ss so}", "input", latest->input, "chart",
						   chart_json(entries)));
	}
}

static void add_series(json_t *list, const struct series *series, unsigned row_limit)
{
	const struct history_entry *end = series->entries + series->count;
	const struct history_entry *first = end - MIN(series->count, row_limit);
	struct text_buffer out = text_buffer_new(false);
	json_t *values = add_object(list);
	json_t *rows = put_list(values, "rows");
	unsigned slower = 0;

	for (const struct history_entry *entry = end; entry-- > first;) {
		list_add(rows, columns_row_json(history_columns, entry));
		if (entry->is_slower > 0 && slower++ < EXPLAINED_JOBS)
			say(&out, "%s\n", history_explanation(&out, entry));
	}
	put_text(values, "title", history_series_title(&out, &first->job, series->count));
	put_number(values, "earlier", (double)(first - series->entries));
	put_value(values, "explanations", lines_json(&out, false));
	put_charts(values, first, end);
}

void history_page_print(FILE *to, json_t *heading, const struct job_history *history, int top)
{
	g_autoptr(GArray) all = array_new(struct series);
	json_auto_t *values = json_copy(heading);
	json_t *list = put_list(values, "series");

	for (unsigned first = 0; first < history->entries->len;) {
		struct series series = {
			&g_array_index(history->entries, struct history_entry, first),
			job_history_series_length(history, first), false};

		for (unsigned i = 0; i < series.count; i++)
			series.has_slower |= series.entries[i].is_slower > 0;
		g_array_append_val(all, series);
		first += series.count;
	}
	g_array_sort(all, slower_and_latest_first);
	for (unsigned i = 0; i < all->len && (top == 0 || i < USUAL_SERIES); i++)
		add_series(list, &g_array_index(all, struct series, i), top < 0 ? USUAL_ROWS : (unsigned)top ?: UINT_MAX);
	put_text(values, "page_title", "Runs over time");
	put_number(values, "more", (double)(all->len - json_array_size(list)));
	template_print(to, "history.html", values);
}
