#include "reporter/render/html/job_page.h"

#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/nodes.h"
#include "reporter/codec/derived_json.h"
#include "reporter/codec/json_values.h"
#include "reporter/render/html/job_charts.h"
#include "reporter/render/html/layout.h"
#include "reporter/render/html/sample_and_trace.h"
#include "reporter/render/html/template.h"
#include "reporter/render/text/budget_report.h"
#include "reporter/render/text/callers_report.h"
#include "reporter/render/text/findings_report.h"
#include "reporter/render/text/overview.h"
#include "reporter/render/text/rank_states.h"
#include "reporter/render/text/regions_report.h"
#include "reporter/render/text/sample_report.h"

enum {
	LISTED_SITES = 15,
	LISTED_NODES = 8,
	LISTED_RUNS = 15,
};

/* The page reuses some prose of the text report. This finishes OUT, and returns its lines. */
static json_t *lines_json(struct text_buffer *out)
{
	g_autofree char *text = text_buffer_finish(out);
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	json_t *list = json_array();

	for (char **line = lines; *line; line++)
		if (**line)
			json_array_append_new(list, json_pack("{ss}", "line", *line));
	return list;
}

static json_t *findings_json(const struct profile *profile, const GPtrArray *findings)
{
	json_t *list = json_array();

	pointers_for_each(const struct finding, finding, findings) {
		bool names_run = profile->runs->len > 1 && finding->run_index != FINDING_OF_NO_RUN;

		/* clang-format off */
		json_array_append_new(list, json_pack("{so ss ss? ss so si}",
			"title", json_string_take(finding_title(finding)),
			"evidence", finding->evidence,
			"promise", finding->promise,
			"next_step", finding->next_step,
			"share", real_or_null(finding->budget_share),
			"in_run", names_run ? (int)finding->run_index + 1 : 0));
		/* clang-format on */
	}
	return list;
}

static json_t *budget_values(const struct profile *profile, const struct budget *budget,
			     const GPtrArray *findings, bool is_good)
{
	struct text_buffer out = text_buffer_new(false);
	json_t *headline = json_string(budget_report_headline(&out, profile, budget, is_good));
	json_t *cause = json_pack("s?", findings_report_main_cause(&out, findings));
	json_t *shares = json_array();

	for (int share = 0; share < SHARE_COUNT; share++)
		if (budget_report_lists(&out, budget, share))
			json_array_append_new(shares,
					      json_pack("{ss ss ss so}", "name", share_name(share),
							"title", share_title(share), "explanation",
							share_explanation(share), "share",
							real_or_null(budget->shares[share])));
	for (int excuse = 0; excuse < EXCUSE_COUNT; excuse++)
		say(&out, "%s\n", budget_report_excuse(&out, budget, excuse) ?: "");
	return json_pack("{so so so so}", "headline", headline, "main_cause", cause, "shares",
			 shares, "statements", lines_json(&out));
}

static json_t *figures_json(struct time_sums sums)
{
	return joined(efficiency_json(sums), json_pack("{sb}", "has_waiting", sums.can_wait_s > 0));
}

static json_t *callers_json(const GArray *stack)
{
	json_t *list = json_array();

	for (unsigned i = 1; i < stack_length_to_main(stack); i++) {
		char *where = format_location(stack_frame(stack, i), HTML_LOCATION_WIDTH);

		json_array_append_new(list, json_pack("{so}", "where", json_string_take(where)));
	}
	return list;
}

static json_t *chains_json(const struct call_site *site)
{
	g_autoptr(GArray) chains = callers_report_chains(site, false);
	json_t *list = json_array();

	array_for_each(const struct caller_chain, chain, chains)
		json_array_append_new(
			list,
			json_pack("{sf so}", "share", chain->share, "where",
				  json_string_take(caller_chain_text(chain, HTML_LOCATION_WIDTH))));
	return list;
}

static json_t *site_json(const struct call_site *site, double elapsed_s)
{
	const struct call_stats *stats = &site->stats;
	double wait_s = call_stats_wait_s(stats);

	/* clang-format off */
	return json_pack("{ss so so so sI sf sb so sI sb so so}",
			 "name", site->name,
			 "where", json_string_take(format_location(&site->location, HTML_LOCATION_WIDTH)),
			 "callers", callers_json(site->stack),
			 "chains", chains_json(site),
			 "count", (json_int_t)stats->count,
			 "seconds", stats->seconds,
			 "is_estimate", stats->is_estimated,
			 "share", real_or_null(stats->seconds / elapsed_s),
			 "bytes", (json_int_t)stats->bytes,
			 "is_split", !isnan(wait_s),
			 "wait_seconds", real_or_null(wait_s),
			 "transfer_seconds", real_or_null(stats->seconds - wait_s));
	/* clang-format on */
}

static json_t *sites_json(const struct run *run, unsigned limit)
{
	double elapsed_s = time_sums_of_run(run).elapsed_s;
	json_t *rows = json_array();
	double max_s = 0;
	unsigned count = 0;
	bool has_estimates = false;

	for (unsigned i = 0; i < run->sites->len; i++) {
		if (is_init_or_finalize(run_site(run, i)->name) || count++ >= limit)
			continue;
		json_array_append_new(rows, site_json(run_site(run, i), elapsed_s));
		max_s = MAX(max_s, run_site(run, i)->stats.seconds);
		has_estimates |= run_site(run, i)->stats.is_estimated;
	}
	return json_pack("{so sf ss? si}", "rows", rows, "max", max_s, "note",
			 has_estimates ? ESTIMATES_NOTE : NULL, "more",
			 (int)(count - MIN(count, limit)));
}

/* The table has the busiest nodes and the least busy one. A run on one node has none. */
static json_t *nodes_json(const struct run *run)
{
	g_autoptr(GArray) nodes = nodes_of(run->ranks);
	json_t *rows;

	if (nodes->len < 2)
		return json_null();
	rows = json_array();
	for (unsigned i = 0; i < nodes->len; i++) {
		const struct node *node = nodes_at(nodes, i);
		bool is_last = i == nodes->len - 1;

		/* clang-format off */
		if (i < LISTED_NODES - 1 || is_last)
			json_array_append_new(rows, json_pack("{ss si sf sf sf si}",
				"host", node->host,
				"count", (int)node->ranks,
				"min", node->min_s,
				"mean", node->mean_s,
				"max", node->max_s,
				"skipped", is_last ? MAX((int)nodes->len - LISTED_NODES, 0) : 0));
		/* clang-format on */
	}
	return json_pack("{so sf}", "rows", rows, "busiest", nodes_at(nodes, 0)->mean_s);
}

static json_t *run_json(const struct profile *profile, unsigned index)
{
	const struct run *run = profile->runs->pdata[index];
	struct time_sums sums = time_sums_of_run(run);

	/* clang-format off */
	return joined(figures_json(sums), json_pack("{si ss si sf ss}",
		"number", (int)index + 1,
		"command", run->command,
		"size", (int)run->size,
		"span", sums.duration_s,
		"state", run_state_name(run)));
	/* clang-format on */
}

static json_t *run_details_json(const struct profile *profile, unsigned index, bool shows_all)
{
	const struct run *run = profile->runs->pdata[index];
	struct text_buffer facts = text_buffer_new(false);
	struct text_buffer usage = text_buffer_new(false);
	struct text_buffer states = text_buffer_new(false);
	struct text_buffer advice = text_buffer_new(false);
	struct text_buffer regions = text_buffer_new(shows_all);
	bool has_states;

	overview_describe_facts(&facts, run);
	budget_report_describe_usage(&usage, run);
	say(&advice, "%s", callers_report_advice(&advice, run) ?: "");
	rank_states_describe(&states, run);
	regions_report_describe(&regions, run);
	has_states = states.text->len > 0;
	/* clang-format off */
	return joined(run_json(profile, index), json_pack("{sb so so so so sb so so so so so so so so so ss?}",
		"has_regions", run->regions != NULL,
		"regions", lines_json(&regions),
		"advice", lines_json(&advice),
		"usage", lines_json(&usage),
		"facts", lines_json(&facts),
		"has_rank_states", has_states,
		"rank_states", lines_json(&states),
		"ranks", job_chart_of_ranks(run),
		"nodes", nodes_json(run),
		"sites", sites_json(run, shows_all ? UINT_MAX : LISTED_SITES),
		"matrix", job_chart_of_matrix(run),
		"sizes", job_charts_of_sizes(run),
		"timeline", job_chart_of_time(run),
		"samples", sample_values(run, shows_all),
		"trace", trace_values(run, shows_all),
		"dropped", run->lacks_samples_and_trace ? SAMPLES_AND_TRACE_DROPPED : NULL));
	/* clang-format on */
}

void job_page_print(FILE *to, const struct profile *profile, bool shows_all)
{
	g_autoptr(GArray) order = profile_runs_by_cost(profile);
	g_autoptr(budget_t) budget = budget_of(profile);
	g_autoptr(GPtrArray) findings = findings_of(profile, budget);
	bool is_good = findings_job_is_good(profile, budget, findings);
	g_autofree char *remark = findings_report_remark(profile);
	struct text_buffer out = text_buffer_new(false);
	json_auto_t *page = figures_json(time_sums_of_profile(profile));
	json_t *runs = json_array();
	json_t *details = json_array();

	json_object_set_new(page, "page_title", json_string(overview_title(&out, profile)));
	overview_describe_missing(&out, profile);
	for (unsigned i = 0; i < order->len && (shows_all || i < LISTED_RUNS); i++) {
		unsigned index = g_array_index(order, unsigned, i);

		json_array_append_new(runs, run_json(profile, index));
		if (shows_all || i == 0)
			json_array_append_new(details, run_details_json(profile, index, shows_all));
	}
	/* clang-format off */
	joined(page, json_pack("{so sb ss so so ss? sb si si so so}",
		"budget", order->len ? budget_values(profile, budget, findings, is_good) : json_null(),
		"is_good", is_good,
		"job_state", profile_state_name(profile_state(profile)),
		"missing_data", lines_json(&out),
		"findings", findings_json(profile, findings),
		"remark", remark,
		"has_several_runs", order->len != 1,
		"run_count", (int)order->len,
		"more_runs", (int)(order->len - json_array_size(runs)),
		"runs", runs,
		"details", details));
	/* clang-format on */
	template_print(to, "job.html", page);
}
