#include "reporter/render/html/site_page.h"

#include "reporter/render/cluster_columns.h"
#include "reporter/render/exports/cluster_json.h"
#include "reporter/render/html/group_advice.h"
#include "reporter/render/html/list_pages.h"
#include "reporter/render/html/site_charts.h"
#include "reporter/render/html/template.h"
#include "reporter/render/text/cluster_text.h"

enum {
	RANKED_ROWS = 40, /* by default, in a table of jobs with complete profiles */
	APART_ROWS = 5,	  /* by default, in a table of another kind of job, which is ranked apart */
	GROUPS_TO_HELP = 5,
};

struct page {
	const struct cluster_stats *stats;
	const struct intervals *intervals;
	int top;
	enum grouping helped; /* those whom the page opens with */
	json_t *to_help;
};

static json_t *group_json(const struct group *group)
{
	json_t *values = columns_row_json(group_columns, group);
	json_t *parts = put_list(values, "waste_parts");

	for (int share = 0; share < SHARE_COUNT; share++)
		if (group->waste.by_share_core_s[share] > 0)
			list_add(parts, json_pack("{ss ss sf}", "class", waste_name(share), "title",
						  waste_title(share), "hours",
						  group->waste.by_share_core_s[share] / 3600));
	return values;
}

static void put_details(const struct page *page, json_t *row, const struct group *group,
			enum grouping grouping, unsigned index)
{
	struct text_buffer out = text_buffer_new(false);
	const char *anchor = formatted(&out, "%s%u", grouping_name(grouping), index + 1);
	const char *account = group_account(&out, group);
	json_t *details = json_object();

	if (grouping == page->helped && group_needs_help(group) &&
	    json_array_size(page->to_help) < GROUPS_TO_HELP)
		list_add(page->to_help, json_pack("{ss ss ss}", "name", group->name, "anchor",
						  anchor, "account", account));
	put_text(row, "anchor", anchor);
	put_value(row, "details", details);
	put_text(details, "account", account);
	put_value(details, "trend", site_charts_group_trend(group->details, page->intervals));
	put_flag(details, "has_jobs", group->details->worst->len > 0);
	put_value(details, "job_rows",
		  columns_json(brief_job_columns, group->details->worst, UINT_MAX));
	if (group->details->worst->len)
		group_mail(&out, group, grouping, page->stats);
	put_value(details, "mail", lines_json(&out, true));
}

static json_t *table_json(const struct page *page, enum grouping grouping, enum job_kind kind)
{
	g_autoptr(GArray) groups = cluster_stats_groups(page->stats, grouping, kind);
	int usual = kind == KIND_COMPLETE ? RANKED_ROWS : APART_ROWS;
	unsigned count = page->top ? MIN(groups->len, (unsigned)(page->top < 0 ? usual : page->top))
				   : groups->len;
	json_t *table = json_object();
	json_t *rows = put_list(table, "rows");

	for (unsigned i = 0; i < count; i++) {
		const struct group *group = &g_array_index(groups, struct group, i);
		json_t *row = group_json(group);

		if (group->details)
			put_details(page, row, group, grouping, i);
		list_add(rows, row);
	}
	put_text(table, "by", grouping_name(grouping));
	put_text(table, "title", cluster_text_kind_title(kind));
	put_flag(table, "is_rated", kind < KIND_UNRATED);
	put_flag(table, "is_measured", kind <= KIND_UNRATED);
	put_number(table, "more", groups->len - count);
	put_number(table, "max_wasted",
		   count ? g_array_index(groups, struct group, 0).waste.core_s / 3600 : NAN);
	return table;
}

static void put_tables(const struct page *page, json_t *values, enum grouping first)
{
	json_t *rankings = put_list(values, "rankings");
	json_t *apart = put_list(values, "apart");

	list_add(rankings, table_json(page, first, KIND_COMPLETE));
	for (enum grouping grouping = 0; grouping < BY_SIZE; grouping++)
		if (grouping != first)
			list_add(rankings, table_json(page, grouping, KIND_COMPLETE));
	for (int kind = KIND_COMPLETE + 1; kind < KIND_COUNT; kind++)
		if (cluster_stats_total(page->stats, kind).jobs > 0)
			list_add(apart, table_json(page, first, kind));
	put_flag(values, "has_apart", json_array_size(apart) > 0);
}

static json_t *nodes_json(struct node_health *health)
{
	g_autoptr(GArray) verdicts = node_health_judge(health);
	bool is_thin;
	g_autofree char *verdict =
		cluster_text_node_verdict(verdicts, node_health_job_count(health), &is_thin);

	node_health_keep_suspects(verdicts);
	return suspects_values(verdict, verdicts);
}

void site_page_print(FILE *to, const struct cluster_stats *stats, struct node_health *health,
		     enum grouping first, int top)
{
	g_auto(intervals_t) intervals = intervals_of(stats);
	json_auto_t *values =
		joined(cluster_json_totals(stats), site_charts_values(stats, &intervals));
	struct page page = {stats, &intervals, top, first < BY_PARTITION ? first : BY_USER,
			    put_list(values, "to_help")};
	struct group total = cluster_stats_total(stats, KIND_COMPLETE);

	put_text(values, "page_title", "MPI efficiency review");
	put_tables(&page, values, first);
	put_value(values, "nodes", nodes_json(health));
	json_object_set(values, "job_rows", json_object_get(values, "worst_jobs"));
	put_value(values, "complete", group_json(&total));
	put_value(values, "efficiency_tile",
		  rated_json(total.loss.parallel, !group_needs_help(&total)));
	put_flag(values, "has_complete", total.loss.held_core_s > 0);
	put_flag(values, "has_several_clusters", !stats->cluster);
	put_skipped_note(values, stats->comments);
	template_print(to, "site.html", values);
}
