#include "reporter/render/html/list_pages.h"

#include "reporter/render/cluster_columns.h"
#include "reporter/render/html/template.h"
#include "reporter/render/html/values.h"
#include "reporter/render/text/cluster_text.h"

void put_skipped_note(json_t *values, const uint64_t comments[COMMENT_COUNT])
{
	g_autofree char *clause = cluster_text_skipped(comments);
	g_autofree char *note = clause ? g_strdup_printf("Skipped: %s.", clause) : NULL;

	put_text(values, "skipped_note", note);
}

void list_page_print(FILE *to, json_t *heading, const uint64_t comments[COMMENT_COUNT],
		     const GArray *jobs, unsigned excess)
{
	json_auto_t *values = json_copy(heading);
	bool has_several_clusters = false;

	array_for_each(const struct past_job, job, jobs)
		has_several_clusters |=
			job->cluster != g_array_index(jobs, struct past_job, 0).cluster;
	put_text(values, "page_title", "MPI profiles of jobs");
	put_number(values, "job_count", jobs->len + excess);
	put_number(values, "more", excess);
	put_value(values, "job_rows", columns_json(job_columns, jobs, UINT_MAX));
	put_flag(values, "has_several_clusters", has_several_clusters);
	put_skipped_note(values, comments);
	template_print(to, "list.html", values);
}

json_t *suspects_values(const char *verdict, const GArray *suspects)
{
	return json_pack("{ss ss sb so}", "verdict", verdict, "legend", NODES_LEGEND,
			 "has_suspects", suspects->len > 0, "suspects",
			 columns_json(node_columns, suspects, UINT_MAX));
}

void nodes_page_print(FILE *to, json_t *heading, const char *verdict, const GArray *suspects)
{
	json_auto_t *values = joined(json_copy(heading), suspects_values(verdict, suspects));

	put_text(values, "page_title", "Slow nodes");
	template_print(to, "nodes.html", values);
}
