#include "reporter/render/html/diff_page.h"

#include "reporter/render/html/chart.h"
#include "reporter/render/html/template.h"
#include "reporter/render/text/budget_report.h"
#include "reporter/render/text/diff.h"

static const char *const letters[SIDES] = {"A", "B"};

/* Frees the ROWS, which are struct diff_row. */
static json_t *figures_json(const char *title, GArray *rows)
{
	json_t *table = json_pack("{ss}", "title", title);
	json_t *list = put_list(table, "rows");

	array_for_each(const struct diff_row, row, rows)
		list_add(list, json_pack("{ss ss ss ss}", "title", row->title, "a", row->before,
					 "b", row->after, "change", row->change));
	g_array_unref(rows);
	return table;
}

static json_t *chart_json(const struct budget *const budgets[SIDES])
{
	struct chart chart = chart_new(
		"The core time of both jobs, by where it went",
		MAX(budgets[BEFORE]->divided_core_s, budgets[AFTER]->divided_core_s), "seconds");
	struct text_buffer *out = &chart.texts;

	for (int side = 0; side < SIDES; side++) {
		const struct budget *budget = budgets[side];
		const char *title = formatted(out, "%s has %s of core time", letters[side],
					      seconds(out, budget->divided_core_s));

		for (int share = 0; share < SHARE_COUNT; share++)
			if (budget_report_lists(out, budget, share))
				title = formatted(out, "%s; %s: %s", title, share_title(share),
						  seconds(out, budget->shares[share] *
								       budget->divided_core_s));
		chart_add_column(&chart, letters[side], title);
		for (int share = 0; share < SHARE_COUNT; share++)
			chart_stack(&chart, share_name(share),
				    budget->shares[share] * budget->divided_core_s);
	}
	for (int share = 0; share < SHARE_COUNT; share++)
		if (budget_report_lists(out, budgets[BEFORE], share) ||
		    budget_report_lists(out, budgets[AFTER], share))
			chart_add_legend(&chart, share_name(share), share_title(share));
	chart_label_columns(&chart, LABEL_AT_START);
	return chart_finish(&chart);
}

static void add_change(struct text_buffer *out, json_t *rows, const struct change *change)
{
	struct change_texts texts = diff_change_texts(out, change);
	json_t *row = add_object(rows);
	json_t *cells = put_list(row, "cells");

	put_text(row, "name", change->name);
	put_text(row, "where", texts.location);
	put_number(row, "change", change_s(change));
	put_text(row, "change_text", texts.change);
	put_number(row, "a", change->totals[BEFORE].seconds);
	put_number(row, "b", change->totals[AFTER].seconds);
	for (int side = 0; side < SIDES; side++)
		list_add(cells,
			 json_pack("{so ss}", "value", real_or_null(change->totals[side].seconds),
				   "text", texts.times[side]));
	for (int side = 0; side < SIDES; side++)
		list_add(cells,
			 json_pack("{so ss}", "value", real_or_null(change->totals[side].count),
				   "text", texts.counts[side]));
}

static json_t *changes_json(struct text_buffer *out, const GArray *changes, bool are_sites)
{
	json_t *table =
		json_pack("{ss ss sb}", "id", are_sites ? "sites" : "functions", "title",
			  are_sites ? "Call sites" : "MPI functions", "has_places", are_sites);
	json_t *rows = put_list(table, "rows");
	double max_s = 0;

	array_for_each(const struct change, change, changes) {
		add_change(out, rows, change);
		max_s = MAX(max_s,
			    MAX(change->totals[BEFORE].seconds, change->totals[AFTER].seconds));
	}
	put_number(table, "max", max_s);
	return table;
}

void diff_page_print(FILE *to, const struct comparison *comparison, char *const names[SIDES])
{
	g_autoptr(budget_t) before = budget_of(comparison->profiles[BEFORE]);
	g_autoptr(budget_t) after = budget_of(comparison->profiles[AFTER]);
	const struct budget *const budgets[SIDES] = {before, after};
	struct text_buffer jobs = text_buffer_new(true);
	struct text_buffer out = text_buffer_new(false);
	json_auto_t *values = json_object();

	for (int side = 0; side < SIDES; side++)
		diff_describe_job(&jobs, letters[side][0], names[side], comparison->profiles[side],
				  budgets[side]);
	put_text(values, "page_title",
		 formatted(&out, "From %s to %s", printable(&out, names[BEFORE]),
			   printable(&out, names[AFTER])));
	put_value(values, "jobs", lines_json(&jobs, false));
	put_text(values, "speedup", diff_speedup_text(&out, comparison));
	put_value(values, "figures",
		  figures_json("Job", diff_figure_rows(&out, comparison, before, after)));
	put_value(values, "shares",
		  figures_json("Share of core time", diff_share_rows(&out, before, after)));
	put_text(values, "warning", diff_budget_warning(&out, before, after));
	put_value(values, "chart", chart_json(budgets));
	put_value(values, "tables",
		  json_pack("[oo]", changes_json(&out, comparison->functions, false),
			    changes_json(&out, comparison->sites, true)));
	say(&out, DIFF_NOTE "\n");
	explain_marks(&out);
	put_value(values, "notes", lines_json(&out, false));
	template_print(to, "diff.html", values);
}
