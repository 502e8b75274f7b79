#include "reporter/render/text/details.h"

#include <inttypes.h>
#include <math.h>

#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/nodes.h"
#include "reporter/render/table.h"
#include "reporter/util/arrays.h"

enum {
	LINE_WIDTH = 80,
	LISTED_LINKS = 10,
	LISTED_NODES = 10,
	LISTED_SERVERS = 4,
	TIME_ROWS = 16,
	BAR_WIDTH = 40,
};

char *details_finding_title(const struct finding *finding)
{
	char *title = g_strdelimit(g_strdup(finding->kind), "_", ' ');

	if (g_str_has_prefix(title, "io "))
		title[1] = 'O';
	title[0] = g_ascii_toupper(title[0]);
	return title;
}

static void say_wrapped(struct text_buffer *out, const char *indent, const char *text)
{
	say(out, "%s", keep(out, format_wrapped(text, indent, LINE_WIDTH)));
}

char *details_remark(const struct profile *profile, const GPtrArray *findings)
{
	const struct run *run = profile_costliest_run(profile);
	g_autoptr(GArray) servers =
		run && run_is_complete(run) ? findings_servers(run) : ranges_new();
	g_autofree char *ranks = format_ranks(servers, LISTED_SERVERS);

	if (servers->len)
		return g_strdup_printf(
			"The time that %s waited counts as lost, but looks intended, as for a "
			"master or an I/O server. No finding blames it.",
			ranks);
	return findings->len == 0 && run ? findings_wrapper_advice(run) : NULL;
}

void details_findings(struct text_buffer *out, const struct profile *profile)
{
	g_autoptr(GPtrArray) findings = findings_of(profile);
	g_autofree char *remark = details_remark(profile, findings);

	if (remark)
		say_wrapped(out, "", remark);
	for (unsigned i = 0; i < findings->len; i++) {
		const struct finding *finding = findings_at(findings, i);

		say(out, "\nFinding %u. %s: %.0f%% of core time", i + 1,
		    keep(out, details_finding_title(finding)), 100 * finding->share);
		if (profile->runs->len > 1 && finding->run_index != FINDING_OF_NO_RUN)
			say(out, ", as in run %u", finding->run_index + 1);
		say(out, "\n");
		say_wrapped(out, "  ", finding->evidence);
		say_wrapped(out, "  ", keep(out, g_strconcat("Next: ", finding->next_step, NULL)));
	}
}

static void describe_messages(struct text_buffer *out, const struct run *run)
{
	struct traffic traffic = run->matrix.links ? matrix_traffic(run) : (struct traffic){0};

	if (traffic.all.count == 0)
		return;
	say(out, "\nPoint to point: %s%s, %s", run->matrix.lacks_messages ? "at least " : "",
	    counted(out, traffic.all.count, "message"), keep(out, format_bytes(traffic.all.bytes)));
	if (run_host_count(run) > 1 && !isnan(traffic.off_node_share))
		say(out, "; %s of the bytes left their node", percent(out, traffic.off_node_share));
	say(out, "\n");
}

GArray *details_heaviest_links(const struct run *run, unsigned limit)
{
	GArray *links = array_copy(run->matrix.links);

	g_array_sort(links, compare_links_by_falling_bytes);
	return g_array_set_size(links, MIN(links->len, limit));
}

char *details_link_end(const struct run *run, uint32_t rank)
{
	const struct rank *seen = matrix_is_by_node(run) ? run_find_rank(run, rank) : NULL;

	return seen ? format_printable(seen->host) : g_strdup_printf("rank %u", rank);
}

static const char *number(struct text_buffer *out, uint64_t count)
{
	return keep(out, g_strdup_printf("%" PRIu64, count));
}

static void list_links(struct text_buffer *out, const struct run *run)
{
	g_autoptr(GArray) links = details_heaviest_links(run, LISTED_LINKS);
	struct table *table = table_new("<Most bytes from|<To|Messages|Bytes");

	for (unsigned i = 0; i < links->len; i++) {
		const struct link *link = &g_array_index(links, struct link, i);

		table_add_row(table, (const char *[]){keep(out, details_link_end(run, link->from)),
						      keep(out, details_link_end(run, link->to)),
						      number(out, link->flow.count),
						      keep(out, format_bytes(link->flow.bytes))});
	}
	table_finish(table, out->text);
}

/* The last row is for the calls whose sizes are unknown. */
static void list_sizes(struct text_buffer *out, const struct run *run)
{
	struct table *table = table_new("Sizes from|Point to point|Collective|One-sided|File");
	struct sizes sizes[CALL_CLASSES_WITH_BYTES];

	for (int class = 0; class < CALL_CLASSES_WITH_BYTES; ++class)
		sizes[class] = run_sizes(run, class);
	for (unsigned row = 1; row <= RANK_SIZE_CLASSES; row++) {
		bool is_known = row < RANK_SIZE_CLASSES;
		const char *cells[1 + CALL_CLASSES_WITH_BYTES] = {
			is_known ? keep(out, format_size_class(row)) : "unknown"};
		bool has_calls = false;

		for (int class = 0; class < CALL_CLASSES_WITH_BYTES; ++class) {
			uint64_t count = is_known ? sizes[class].counts[row] : sizes[class].unknown;

			cells[1 + class] = count ? number(out, count) : "-";
			has_calls |= count > 0;
		}
		if (has_calls)
			table_add_row(table, cells);
	}
	table_finish(table, out->text);
}

static void list_nodes(struct text_buffer *out, const struct run *run)
{
	g_autoptr(GArray) nodes = nodes_of(run->ranks);
	struct table *table = table_new("<Busiest nodes|Ranks|Mean work|Least|Most");

	for (unsigned i = 0; nodes->len > 1 && i < MIN(nodes->len, LISTED_NODES); i++) {
		const struct node *node = nodes_at(nodes, i);

		table_add_row(table,
			      (const char *[]){keep(out, format_printable(node->host)),
					       number(out, node->ranks), seconds(out, node->mean_s),
					       seconds(out, node->least_s),
					       seconds(out, node->most_s)});
	}
	table_finish(table, out->text);
}

static void list_times(struct text_buffer *out, const struct timeline *timeline)
{
	struct timeline coarse = {.step_s = timeline->step_s * TIMELINE_BUCKETS / TIME_ROWS};
	struct table *table = table_new("From|In MPI|<Over time");

	timeline_add(&coarse, timeline);
	for (unsigned i = 0; i < timeline_length(&coarse); i++) {
		double share = timeline_share(&coarse, i);

		table_add_row(
			table,
			(const char *[]){
				i ? seconds(out, i * coarse.step_s) : "start", percent(out, share),
				keep(out,
				     g_strnfill(share > 0 ? lround(share * BAR_WIDTH) : 0, '#'))});
	}
	table_finish(table, out->text);
}

void details_tables(struct text_buffer *out, const struct run *run)
{
	list_nodes(out, run);
	describe_messages(out, run);
	if (run->matrix.links)
		list_links(out, run);
	list_sizes(out, run);
	list_times(out, &run->timeline);
}
