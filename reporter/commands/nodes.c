/* `mpi-profile nodes`: finds the nodes that are slow across many jobs, from the summaries in
 * accounting. */
#include "reporter/analysis/node_health.h"
#include "reporter/codec/json_values.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/job_query.h"
#include "reporter/render/cluster_columns.h"
#include "reporter/render/exports/cluster_json.h"
#include "reporter/render/exports/prometheus.h"
#include "reporter/render/html/list_pages.h"
#include "reporter/render/text/cluster_text.h"
#include "reporter/util/log.h"
#include "reporter/util/text_buffer.h"

#define SUSPECT_FIELDS "Node,Slowdown,Since,JobsSince,SlowIn,ByChance,Users,Programs"
#define FLAT_FIELDS                                                                                \
	"Node,Jobs,Suspect,Slowdown,Since,JobsSince,SlowIn,ByChance,Users,Programs,LastSlow"

struct selection {
	const struct job_query *query;
	struct node_health *health;
};

static void take_job(const struct past_job *job, void *data)
{
	struct selection *selection = data;

	if (job_query_wants_kind(selection->query, job))
		node_health_add(selection->health, job);
}

static void print_for_people(const struct job_query *query, const char *summary,
			     const GArray *suspects)
{
	g_autofree char *start = format_wrapped(summary, "", WRAP_WIDTH);
	g_autofree char *legend = format_wrapped(NODES_LEGEND, "", WRAP_WIDTH);

	fputs(start, stdout);
	if (suspects->len == 0)
		return;
	putchar('\n');
	job_query_print(query, suspects, SUSPECT_FIELDS);
	printf("\n%s", legend);
}

static void print_verdicts(const struct job_query *query, GArray *verdicts, uint64_t job_count)
{
	json_auto_t *heading = joined(cluster_json_heading(query->period, query->comments),
				      json_pack("{sI}", "compared_jobs", (json_int_t)job_count));
	bool has_prose =
		query->output == OUTPUT_HTML || (job_query_is_for_people(query) && !query->fields);
	bool is_thin;
	g_autofree char *summary = cluster_text_node_verdict(verdicts, job_count, &is_thin);

	if (has_prose)
		node_health_keep_suspects(verdicts);
	job_query_arrange(query, verdicts, 0);
	if (query->output == OUTPUT_JSON)
		cluster_json_print_rows(stdout, heading, "nodes", node_columns, verdicts);
	else if (query->output == OUTPUT_PROMETHEUS)
		prometheus_print_nodes(stdout, verdicts);
	else if (query->output == OUTPUT_HTML)
		nodes_page_print(stdout, heading, summary, verdicts);
	else if (has_prose)
		print_for_people(query, summary, verdicts);
	else
		job_query_print(query, verdicts, FLAT_FIELDS);
	fflush(stdout);
	if (is_thin && !has_prose)
		log_note("%s", summary);
	if (query->output == OUTPUT_COLUMNS)
		job_query_note_skipped(query);
}

int command_nodes(char **arguments, GError **error)
{
	g_auto(job_query_t) query = {.columns = node_columns,
				     .default_start = "now-30days",
				     .defaults_to_all_users = true};
	const GOptionEntry options[] = {
		OPTION_FLAG("prometheus", 0, &query.wants[OUTPUT_PROMETHEUS],
			    "Print metrics in Prometheus's text format"),
		{0},
	};
	const struct command_syntax syntax = {
		.summary = "Find the nodes that are slow in the jobs of several users or "
			   "programs:\nby default over the last 30 days.",
		.options = options,
		.example = "nodes -S now-7days -r batch\nNames the slow nodes among those that the "
			   "last week's jobs in the partition batch have used.",
	};
	g_autoptr(node_health_t) health = node_health_new();
	struct selection selection = {&query, health};
	g_autoptr(GArray) verdicts = NULL;

	if (!job_query_parse(&query, arguments, syntax, error) ||
	    !job_query_run(&query, take_job, &selection, error))
		return STATUS_ERROR;
	verdicts = node_health_judge(health);
	print_verdicts(&query, verdicts, node_health_job_count(health));
	return STATUS_SUCCESS;
}
