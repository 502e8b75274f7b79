#include "reporter/render/text/detail_tables.h"

#include <math.h>

#include "reporter/analysis/nodes.h"
#include "reporter/render/table.h"

enum {
	LISTED_LINKS = 10,
	LISTED_NODES = 10,
	TIMELINE_ROWS = 16,
	BAR_WIDTH = 40, /* of the bar for 100% */
};

static void describe_messages(struct text_buffer *out, const struct run *run)
{
	struct traffic traffic = run->matrix.links ? matrix_traffic(run) : (struct traffic){0};

	if (traffic.all.count == 0)
		return;
	say(out, "\nPoint to point: %s%s, %s", run->matrix.lacks_messages ? "at least " : "",
	    counted(out, traffic.all.count, "message"), byte_size(out, traffic.all.bytes));
	if (run_host_count(run) > 1 && !isnan(traffic.off_node_share))
		say(out, "; %s of the bytes left their node", percent(out, traffic.off_node_share));
	say(out, "\n");
}

GArray *heaviest_links(const struct run *run, unsigned limit)
{
	GArray *links = array_copy(run->matrix.links);

	g_array_sort(links, compare_links_by_descending_bytes);
	return g_array_set_size(links, MIN(links->len, limit));
}

char *format_link_end(const struct run *run, uint32_t rank)
{
	const struct rank *seen = matrix_is_by_node(run) ? run_find_rank(run, rank) : NULL;

	return seen ? format_printable(seen->host) : g_strdup_printf("rank %u", rank);
}

static void list_links(struct text_buffer *out, const struct run *run)
{
	g_autoptr(GArray) links = heaviest_links(run, LISTED_LINKS);
	table_t *table = table_new("<Most bytes from|<To|Messages|Bytes");

	array_for_each(const struct link, link, links)
		table_add_row(table, keep(out, format_link_end(run, link->from)),
			      keep(out, format_link_end(run, link->to)),
			      decimal(out, link->flow.count), byte_size(out, link->flow.bytes));
	table_finish(table, out->text);
}

/* The last row is for the calls whose sizes are unknown. */
static void list_sizes(struct text_buffer *out, const struct run *run)
{
	table_t *table = table_new("Sizes from|Point to point|Collective|One-sided|File");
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

			cells[1 + class] = count ? decimal(out, count) : "-";
			has_calls |= count > 0;
		}
		if (has_calls)
			table_add_cells(table, cells);
	}
	table_finish(table, out->text);
}

static void list_nodes(struct text_buffer *out, const struct run *run)
{
	g_autoptr(GArray) nodes = nodes_of(run->ranks);
	table_t *table = table_new("<Busiest nodes|Ranks|Mean work|Least|Most");

	for (unsigned i = 0; nodes->len > 1 && i < MIN(nodes->len, LISTED_NODES); i++) {
		const struct node *node = nodes_at(nodes, i);

		table_add_row(table, printable(out, node->host), decimal(out, node->ranks),
			      seconds(out, node->mean_s), seconds(out, node->min_s),
			      seconds(out, node->max_s));
	}
	table_finish(table, out->text);
}

static void list_timeline(struct text_buffer *out, const struct timeline *timeline)
{
	struct timeline coarse = {.step_s = timeline->step_s * TIMELINE_BUCKETS / TIMELINE_ROWS};
	table_t *table = table_new("From|In MPI|<Over time");

	timeline_add(&coarse, timeline);
	for (unsigned i = 0; i < timeline_length(&coarse); i++) {
		double share = timeline_share(&coarse, i);
		g_autofree char *bar = g_strnfill(share > 0 ? lround(share * BAR_WIDTH) : 0, '#');

		table_add_row(table, i ? seconds(out, i * coarse.step_s) : "start",
			      percent(out, share), bar);
	}
	table_finish(table, out->text);
}

void detail_tables_describe(struct text_buffer *out, const struct run *run)
{
	list_nodes(out, run);
	describe_messages(out, run);
	if (run->matrix.links)
		list_links(out, run);
	list_sizes(out, run);
	list_timeline(out, &run->timeline);
}
