#include "reporter/render/html/job_page.h"

#include "reporter/analysis/efficiency.h"
#include "reporter/codec/derived_json.h"
#include "reporter/render/html/finding_guide.h"
#include "reporter/render/html/run_values.h"
#include "reporter/render/html/template.h"
#include "reporter/render/text/budget_report.h"
#include "reporter/render/text/findings_report.h"
#include "reporter/render/text/overview.h"
#include "reporter/render/text/rank_states.h"
#include "reporter/render/text/sample_report.h"

enum {
	LISTED_RUNS = 500
};

struct page {
	const struct profile *profile;
	const struct job_page_options *options;
	const GPtrArray *findings;
	struct source_files *sources;
	struct text_buffer texts; /* for temporary strings */
};

static const char *run_id(struct page *page, unsigned index)
{
	return formatted(&page->texts, "run%u", index + 1);
}

static void add_link(json_t *links, const char *link, const char *text)
{
	list_add(links, json_pack("{ss ss}", "link", link, "text", text));
}

/* With the job option `depth`, several call sites may match. The costliest comes first. */
static void link_call_site(struct page *page, json_t *links, const struct finding *finding)
{
	const struct run *run = page->profile->runs->pdata[finding->run_index];
	struct text_buffer *out = &page->texts;

	for (unsigned i = 0; finding->call && i < run->sites->len; i++) {
		const struct call_site *site = run_site(run, i);

		if (strcmp(site->name, finding->call) != 0 ||
		    site->location.module != finding->location.module ||
		    site->location.offset != finding->location.offset)
			continue;
		add_link(links, keep(out, call_site_anchor(run_id(page, finding->run_index), i)),
			 formatted(
				 out, "%s (%s)", site->name,
				 shortened(out, format_location, &site->location, LOCATION_WIDTH)));
		return;
	}
}

static json_t *rank_states_json(const struct run *run)
{
	struct text_buffer out = text_buffer_new(false);

	rank_states_describe(&out, run);
	return lines_json(&out, false);
}

static bool has_section(const struct run *run, const char *section)
{
	json_auto_t *states = g_strcmp0(section, "states") == 0 ? rank_states_json(run) : NULL;

	return section && (!states || json_array_size(states) > 0);
}

static json_t *evidence_links(struct page *page, const struct finding *finding)
{
	const struct finding_guide *guide = finding_guide_of(finding->kind);
	json_t *links = json_array();

	if (finding->run_index != FINDING_OF_NO_RUN) {
		link_call_site(page, links, finding);
		if (has_section(page->profile->runs->pdata[finding->run_index], guide->section))
			add_link(links,
				 formatted(&page->texts, "%s-%s", run_id(page, finding->run_index),
					   guide->section),
				 guide->section_title);
	}
	if (json_array_size(links) == 0 && page->profile->runs->len)
		add_link(links, "budget", "the budget");
	else if (json_array_size(links) == 0)
		add_link(links, "facts", "what is known of the job");
	return links;
}

static json_t *findings_json(struct page *page)
{
	json_t *list = json_array();

	pointers_for_each(const struct finding, finding, page->findings) {
		bool names_run =
			page->profile->runs->len > 1 && finding->run_index != FINDING_OF_NO_RUN;
		json_t *object = add_object(list);

		put_value(object, "title", json_string_take(format_title(finding->kind)));
		put_text(object, "evidence", finding->evidence);
		put_text(object, "promise", finding->promise);
		put_text(object, "next_step", finding->next_step);
		put_number(object, "share", finding->budget_share);
		put_number(object, "in_run", names_run ? finding->run_index + 1 : 0);
		put_value(object, "links", evidence_links(page, finding));
	}
	return list;
}

/* Returns the id of the section that has the details of SHARE, or NULL if none has. */
static const char *share_link(struct page *page, enum share share, unsigned costliest)
{
	if (share == SHARE_OUTSIDE_RUNS || share == SHARE_UNKNOWN)
		return NULL;
	return formatted(&page->texts, "%s-%s", run_id(page, costliest),
			 share == SHARE_WAITING || share == SHARE_TRANSFER ? "sites" : "ranks");
}

static json_t *budget_values(struct page *page, const struct budget *budget, bool is_good,
			     unsigned costliest)
{
	struct text_buffer out = text_buffer_new(false);
	json_t *values = json_object();
	json_t *shares = put_list(values, "shares");

	put_text(values, "headline", budget_report_headline(&out, page->profile, budget, is_good));
	put_text(values, "main_cause", findings_report_main_cause(&out, page->findings));
	for (int share = 0; share < SHARE_COUNT; share++) {
		json_t *row;

		if (!budget_report_lists(&out, budget, share))
			continue;
		row = add_object(shares);
		put_text(row, "name", share_name(share));
		put_text(row, "title", share_title(share));
		put_text(row, "explanation", share_explanation(share));
		put_number(row, "share", budget->shares[share]);
		put_text(row, "link", share_link(page, share, costliest));
	}
	for (int excuse = 0; excuse < EXCUSE_COUNT; excuse++)
		say(&out, "%s\n", budget_report_excuse(&out, budget, excuse) ?: "");
	put_value(values, "statements", lines_json(&out, false));
	return values;
}

static json_t *tiles_json(const struct profile *profile, bool is_good)
{
	struct time_sums sums = time_sums_of_profile(profile);
	struct efficiency efficiency = efficiency_of(sums);
	json_t *values = efficiency_json(sums);

	put_flag(values, "has_waiting", sums.can_wait_s > 0);
	put_value(values, "parallel_tile", rated_json(efficiency.parallel, is_good));
	put_value(values, "balance_tile", rated_json(efficiency.load_balance, is_good));
	put_value(values, "communication_tile", rated_json(efficiency.communication, is_good));
	return values;
}

static json_t *run_json(struct page *page, unsigned index)
{
	const struct run *run = page->profile->runs->pdata[index];
	struct time_sums sums = time_sums_of_run(run);
	json_t *values = efficiency_json(sums);

	put_text(values, "id", run_id(page, index));
	put_number(values, "number", index + 1);
	put_text(values, "command", run->command);
	put_number(values, "size", run->size);
	put_number(values, "span", sums.duration_s);
	put_text(values, "state", run_state_name(run));
	return values;
}

static json_t *run_details_json(struct page *page, unsigned index)
{
	const struct run *run = page->profile->runs->pdata[index];
	json_t *values = joined(run_json(page, index), phase_and_size_values(run));
	json_t *states = rank_states_json(run);
	struct text_buffer facts = text_buffer_new(false);

	overview_describe_facts(&facts, run);
	put_value(values, "facts", lines_json(&facts, false));
	put_flag(values, "has_rank_states", json_array_size(states) > 0);
	put_value(values, "rank_states", states);
	put_value(values, "sites", call_site_values(run, run_id(page, index), page->sources));
	put_value(values, "ranks", rank_values(run));
	put_value(values, "matrix", matrix_values(run));
	put_value(values, "samples", sample_values(run, page->options->shows_all));
	put_value(values, "trace", trace_values(run, page->options->selection));
	put_text(values, "dropped",
		 run->lacks_samples_and_trace ? SAMPLES_AND_TRACE_DROPPED : NULL);
	return values;
}

static bool has_finding(const struct page *page, unsigned run_index)
{
	pointers_for_each(const struct finding, finding, page->findings)
		if (finding->run_index == run_index)
			return true;
	return false;
}

static void put_runs(struct page *page, json_t *values, const GArray *order)
{
	json_t *runs = put_list(values, "runs");
	json_t *details = put_list(values, "details");

	for (unsigned i = 0; i < order->len; i++) {
		unsigned index = g_array_index(order, unsigned, i);
		bool is_detailed = page->options->shows_all || i == 0 || has_finding(page, index);

		if (is_detailed)
			list_add(details, run_details_json(page, index));
		if (is_detailed || i < LISTED_RUNS)
			list_add(runs, joined(run_json(page, index),
					      json_pack("{sb}", "is_detailed", is_detailed)));
	}
	put_flag(values, "has_several_runs", order->len != 1);
	put_number(values, "run_count", order->len);
	put_number(values, "more_runs", (double)(order->len - json_array_size(runs)));
	put_flag(values, "lacks_details", json_array_size(details) < order->len);
}

void job_page_print(FILE *to, const struct profile *profile, const struct job_page_options *options)
{
	g_autoptr(GArray) order = profile_runs_by_cost(profile);
	g_autoptr(budget_t) budget = budget_of(profile);
	g_autoptr(GPtrArray) findings = findings_of(profile, budget);
	g_autoptr(source_files_t) sources = options->shows_source ? source_files_new() : NULL;
	struct page page = {profile, options, findings, sources, text_buffer_new(false)};
	bool is_good = findings_job_is_good(profile, budget, findings);
	json_auto_t *values = tiles_json(profile, is_good);

	put_text(values, "page_title", overview_title(&page.texts, profile));
	if (order->len)
		put_value(values, "budget",
			  budget_values(&page, budget, is_good, g_array_index(order, unsigned, 0)));
	put_flag(values, "is_good", is_good);
	put_text(values, "job_state", profile_state_name(profile_state(profile)));
	put_value(values, "findings", findings_json(&page));
	put_text(values, "remark", keep(&page.texts, findings_report_remark(profile)));
	put_runs(&page, values, order);
	overview_describe_missing(&page.texts, profile);
	put_value(values, "missing_data", lines_json(&page.texts, false));
	template_print(to, "job.html", values);
}
