/* The chart and the table of a run's ranks, both by node. A rank's "work" is its time outside MPI.
 */
#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/nodes.h"
#include "reporter/render/html/chart.h"
#include "reporter/render/html/run_values.h"
#include "reporter/render/text/budget_report.h"

enum {
	MAX_COLUMNS = 128,
	MAX_NODE_LABELS = 4,
	MAX_PARTED_NODES = 32, /* up to so many, the chart has lines between the nodes */
	MAX_LISTED_RANKS = 4096,
	MAX_LISTED_NODES = 2000,
	LEAST_BUSY_NODES = 100, /* of those */
	LISTED_RANGES = 4,
};

/* The figures of some ranks. A sum is NAN if it is unknown for any of them. */
struct rank_sums {
	unsigned count;
	double work_s, mpi_s, cpu_share, memory_bytes;
	double min_work_s, max_work_s, max_memory_bytes;
};

static double memory_bytes_of(const struct rank *rank)
{
	return rank->usage.peak_memory_bytes ? (double)rank->usage.peak_memory_bytes : NAN;
}

static struct rank_sums sums_of(const GPtrArray *ranks)
{
	struct rank_sums sums = {ranks->len, .min_work_s = NAN, .max_work_s = NAN,
				 .max_memory_bytes = NAN};

	pointers_for_each(const struct rank, rank, ranks) {
		sums.work_s += rank_work_s(rank);
		sums.mpi_s += rank->mpi_s;
		sums.cpu_share += rank->usage.cpu_s / rank_usage_time_s(rank);
		sums.memory_bytes += memory_bytes_of(rank);
		sums.min_work_s = fmin(sums.min_work_s, rank_work_s(rank));
		sums.max_work_s = fmax(sums.max_work_s, rank_work_s(rank));
		sums.max_memory_bytes = fmax(sums.max_memory_bytes, memory_bytes_of(rank));
	}
	return sums;
}

static GArray *ranges_of(const GPtrArray *ranks)
{
	GArray *ranges = ranges_new();

	pointers_for_each(const struct rank, rank, ranks)
		g_array_append_vals(ranges, &(struct range){rank->rank, rank->rank}, 1);
	ranges_tidy(ranges);
	return ranges;
}

static const struct rank *rank_at(const GPtrArray *ranks, unsigned index)
{
	return ranks->pdata[index];
}

/* Adds a column for RANKS, and empties that array. */
static void add_column(struct chart *chart, GPtrArray *ranks)
{
	struct text_buffer *out = &chart->texts;
	struct rank_sums sums = sums_of(ranks);
	g_autoptr(GArray) ranges = ranges_of(ranks);
	const char *first = rank_at(ranks, 0)->host;
	const char *last = rank_at(ranks, ranks->len - 1)->host;
	g_autoptr(GString) title = g_string_new(NULL);

	g_string_printf(title, "%s on %s%s%s: %swork %s",
			keep(out, format_ranks(ranges, LISTED_RANGES)), first,
			first == last ? "" : " … ", first == last ? "" : last,
			sums.count > 1 ? "mean " : "", seconds(out, sums.work_s / sums.count));
	if (sums.count > 1)
		g_string_append_printf(title, " (%s to %s)", seconds(out, sums.min_work_s),
				       seconds(out, sums.max_work_s));
	g_string_append_printf(title, ", in MPI %s, CPU use %s, memory %s",
			       seconds(out, sums.mpi_s / sums.count),
			       percent(out, sums.cpu_share / sums.count),
			       real_byte_size(out, sums.memory_bytes / sums.count));
	chart_add_column(chart, decimal(out, rank_at(ranks, 0)->rank), title->str);
	chart_stack(chart, "useful", sums.work_s / sums.count);
	chart_stack(chart, "mpi", sums.mpi_s / sums.count);
	chart_add_range(chart, "range", sums.min_work_s, sums.max_work_s);
	g_ptr_array_set_size(ranks, 0);
}

/* Labels evenly spaced NODES. STARTS has the first column of each, and then the number of columns.
 */
static void label_nodes(struct chart *chart, const GPtrArray *nodes, const unsigned starts[])
{
	unsigned stride = (nodes->len + MAX_NODE_LABELS - 1) / MAX_NODE_LABELS;
	double columns = starts[nodes->len];

	for (unsigned node = 0, next; node < nodes->len; node = next) {
		next = node + stride;
		/* A label needs an eighth of the width, and a node that starts a column. */
		while (next < nodes->len && (starts[next] - starts[node] < columns / 8 ||
					     starts[next] == starts[next - 1]))
			next++;
		if (next > nodes->len || columns - starts[next] < columns / 8)
			next = nodes->len;
		chart_add_label(chart, 2, starts[node] / columns, starts[next] / columns,
				next == node + 1 ? LABEL_IN_MIDDLE : LABEL_AT_START,
				rank_at(nodes->pdata[node], 0)->host);
	}
}

/* A column has ranks of one node or, if there are more nodes than columns, whole nodes. */
static json_t *chart_json(const struct run *run, const GPtrArray *nodes)
{
	struct chart chart = chart_new("Time at work and in MPI, by rank and node",
				       time_sums_of_run(run).duration_s, "seconds");
	unsigned nodes_per_column = (nodes->len + MAX_COLUMNS - 1) / MAX_COLUMNS;
	g_autoptr(GArray) first_columns = array_of_zeros(unsigned, nodes->len + 1);
	unsigned *starts = (unsigned *)first_columns->data;
	g_autoptr(GPtrArray) column = g_ptr_array_new();
	unsigned count = 0;

	for (unsigned node = 0; node < nodes->len; node++) {
		const GPtrArray *ranks = nodes->pdata[node];
		unsigned room = run->ranks->len <= MAX_COLUMNS ? ranks->len
							       : MAX(MAX_COLUMNS / nodes->len, 1);
		unsigned ranks_per_column = (ranks->len + room - 1) / room;
		bool ends_column = (node + 1) % nodes_per_column == 0 || node + 1 == nodes->len;

		starts[node] = count;
		for (unsigned i = 0; i < ranks->len; i++) {
			g_ptr_array_add(column, ranks->pdata[i]);
			if (!ends_column || ((i + 1) % ranks_per_column && i + 1 < ranks->len))
				continue;
			add_column(&chart, column);
			if (count++ == starts[node] && node > 0 && nodes->len <= MAX_PARTED_NODES)
				chart_start_group(&chart);
		}
	}
	starts[nodes->len] = count;
	chart_add_legend(&chart, "useful", "work");
	chart_add_legend(&chart, "mpi", "in MPI");
	if (count < run->ranks->len)
		chart_add_legend(&chart, "range",
				 "least to most work; a column is the mean of several ranks");
	chart_label_columns(&chart, LABEL_AT_START);
	label_nodes(&chart, nodes, starts);
	return chart_finish(&chart);
}

static void add_rank_row(json_t *rows, const struct rank *rank)
{
	json_t *row = add_object(rows);

	put_number(row, "rank", rank->rank);
	put_number(row, "work", rank_work_s(rank));
	put_number(row, "mpi", rank->mpi_s);
	put_number(row, "cpu", rank->usage.cpu_s / rank_usage_time_s(rank));
	put_number(row, "starved", rank->usage.starved_s);
	put_number(row, "threads", rank->usage.threads ? (double)rank->usage.threads : NAN);
	put_number(row, "memory", memory_bytes_of(rank));
	put_text(row, "cpu_list", rank->binding.cpu_list ?: "unknown");
}

static void add_node_row(json_t *rows, const GPtrArray *ranks, bool lists_ranks)
{
	g_autoptr(GArray) ranges = ranges_of(ranks);
	struct rank_sums sums = sums_of(ranks);
	json_t *row = add_object(rows);
	json_t *rank_rows = put_list(row, "rows");

	put_text(row, "host", rank_at(ranks, 0)->host);
	put_value(row, "ranges", json_string_take(format_ranges(ranges, LISTED_RANGES)));
	put_value(row, "all_ranges", json_string_take(format_ranges(ranges, G_MAXLONG)));
	put_number(row, "mean", sums.work_s / sums.count);
	put_number(row, "min", sums.min_work_s);
	put_number(row, "max", sums.max_work_s);
	put_number(row, "cpu", sums.cpu_share / sums.count);
	put_number(row, "memory", sums.memory_bytes);
	put_number(row, "most_memory", sums.max_memory_bytes);
	for (unsigned i = 0; lists_ranks && i < ranks->len; i++)
		add_rank_row(rank_rows, rank_at(ranks, i));
}

/* Returns an array with the ranks of each node, in the order of their first ranks. It also puts
 * each of those into BY_HOST. */
static GPtrArray *group_by_node(const struct run *run, GHashTable *by_host)
{
	GPtrArray *nodes = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

	array_for_each(struct rank, rank, run->ranks) {
		if (!g_hash_table_contains(by_host, rank->host)) {
			g_ptr_array_add(nodes, g_ptr_array_new());
			g_hash_table_insert(by_host, (void *)rank->host,
					    nodes->pdata[nodes->len - 1]);
		}
		g_ptr_array_add(g_hash_table_lookup(by_host, rank->host), rank);
	}
	return nodes;
}

json_t *rank_values(const struct run *run)
{
	g_autoptr(GHashTable) by_host = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) nodes = group_by_node(run, by_host);
	g_autoptr(GArray) by_work = nodes_of(run->ranks);
	bool lists_ranks = run->ranks->len + 2 * nodes->len <= MAX_LISTED_RANKS;
	struct text_buffer usage = text_buffer_new(false);
	json_t *values = json_object();
	json_t *rows = put_list(values, "nodes");

	for (unsigned i = 0; i < by_work->len; i++)
		if (i < MAX_LISTED_NODES - LEAST_BUSY_NODES || i + LEAST_BUSY_NODES >= by_work->len)
			add_node_row(rows, g_hash_table_lookup(by_host, nodes_at(by_work, i)->host),
				     lists_ranks);
	budget_report_describe_usage(&usage, run);
	put_value(values, "usage", lines_json(&usage, false));
	put_value(values, "chart", chart_json(run, nodes));
	put_number(values, "busiest", nodes_at(by_work, 0)->mean_s);
	put_flag(values, "has_several_nodes", nodes->len > 1);
	put_flag(values, "lists_ranks", lists_ranks);
	put_number(values, "unlisted", (double)(nodes->len - json_array_size(rows)));
	put_number(values, "unseen", run->size - run->ranks->len);
	return values;
}
