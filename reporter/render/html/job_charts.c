#include "reporter/render/html/job_charts.h"

#include "reporter/codec/json_values.h"
#include "reporter/render/text/details.h"

enum {
	MAX_COLUMNS = 128,
	MAX_SQUARES = 64, /* along each side of the matrix */
	MAX_LABELS = 4,
	LISTED_LINKS = 8,
	LEAST_SIZE_COLUMNS = 8,
};

static uint32_t divided_upwards(uint32_t number, uint32_t divisor)
{
	return (number + divisor - 1) / divisor;
}

/* A label takes a fifth of the width. */
static bool has_label(unsigned column, unsigned count)
{
	return column % divided_upwards(count, MAX_LABELS) == 0 && 5 * column <= 4 * count;
}

static char *name_span(const char *noun, uint32_t first, uint32_t count, uint32_t limit)
{
	uint32_t last = MIN(first + count, limit) - 1;

	return last > first ? g_strdup_printf("%ss %u-%u", noun, first, last)
			    : g_strdup_printf("%s %u", noun, first);
}

/* Of the ranks from index *NEXT on that lie below END. */
static json_t *column_of_ranks(const struct run *run, unsigned *next, uint32_t end)
{
	double elapsed_s = 0, work_s = 0, least_s = NAN, most_s = NAN;
	unsigned count = 0;

	for (; *next < run->ranks->len && run_rank(run, *next)->rank < end; ++*next, count++) {
		const struct rank *rank = run_rank(run, *next);

		elapsed_s += rank->elapsed_s;
		work_s += rank_work_s(rank);
		least_s = fmin(least_s, rank_work_s(rank));
		most_s = fmax(most_s, rank_work_s(rank));
	}
	/* clang-format off */
	return json_pack("{si so so so so so}",
			 "seen", (int)count,
			 "elapsed", real_or_null(count ? elapsed_s / count : NAN),
			 "work", real_or_null(count ? work_s / count : NAN),
			 "mpi", real_or_null(count ? MAX(elapsed_s - work_s, 0) / count : NAN),
			 "least", real_or_null(least_s),
			 "most", real_or_null(most_s));
	/* clang-format on */
}

json_t *job_chart_of_ranks(const struct run *run)
{
	uint32_t each = divided_upwards(run->size, MAX_COLUMNS);
	uint32_t count = divided_upwards(run->size, each);
	json_t *columns = json_array();
	unsigned next = 0;

	/* clang-format off */
	for (uint32_t i = 0; i < count; i++)
		json_array_append_new(columns, joined(
			column_of_ranks(run, &next, (i + 1) * each),
			json_pack("{so si sb}",
				  "name", json_taking(name_span("rank", i * each, each, run->size)),
				  "first", (int)(i * each),
				  "has_label", count <= 4 * MAX_LABELS || has_label(i, count))));
	return json_pack("{so si sb}",
			 "columns", columns,
			 "each", each > 1 ? (int)each : 0,
			 "is_sparse", count <= 4 * MAX_LABELS);
	/* clang-format on */
}

/* Maps the rank that stands for each node to 1 more than the node's number. */
static GHashTable *number_nodes(const struct run *run)
{
	g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
	GHashTable *numbers = g_hash_table_new(NULL, NULL);

	for (unsigned i = 0; i < run->ranks->len; i++)
		if (g_hash_table_add(hosts, (void *)run_rank(run, i)->host))
			g_hash_table_insert(numbers, GUINT_TO_POINTER(run_rank(run, i)->rank),
					    GUINT_TO_POINTER(g_hash_table_size(hosts)));
	return numbers;
}

struct grid {
	GHashTable *nodes; /* NULL if it is by rank */
	const char *noun;
	uint32_t count; /* of ranks or nodes */
	uint32_t each;	/* how many of those go along a square */
	struct flow squares[MAX_SQUARES][MAX_SQUARES];
	uint64_t most_bytes;
};

/* UINT32_MAX for a rank whose node is unknown. */
static uint32_t position_of(const struct grid *grid, uint32_t rank)
{
	return grid->nodes ? GPOINTER_TO_UINT(
				     g_hash_table_lookup(grid->nodes, GUINT_TO_POINTER(rank))) -
				     1
			   : rank;
}

static void fill_grid(struct grid *grid, const struct matrix *matrix)
{
	for (unsigned i = 0; i < matrix->links->len; i++) {
		uint32_t from = position_of(grid, matrix_link(matrix, i)->from);
		uint32_t to = position_of(grid, matrix_link(matrix, i)->to);
		struct flow *square;

		if (from >= grid->count || to >= grid->count)
			continue;
		square = &grid->squares[from / grid->each][to / grid->each];
		flow_add(square, matrix_link(matrix, i)->flow);
		grid->most_bytes = MAX(grid->most_bytes, square->bytes);
	}
}

static json_t *flow_json(struct flow flow, char *from, char *to)
{
	return json_pack("{so so sI sI}", "from", json_taking(from), "to", json_taking(to), "count",
			 (json_int_t)flow.count, "bytes", (json_int_t)flow.bytes);
}

static json_t *squares_json(const struct grid *grid)
{
	json_t *list = json_array();

	for (uint32_t at = 0; at < MAX_SQUARES * MAX_SQUARES; at++) {
		uint32_t row = at / MAX_SQUARES;
		uint32_t column = at % MAX_SQUARES;
		struct flow flow = grid->squares[row][column];

		if (flow.count == 0)
			continue;
		json_array_append_new(
			list,
			joined(flow_json(flow,
					 name_span(grid->noun, row * grid->each, grid->each,
						   grid->count),
					 name_span(grid->noun, column * grid->each, grid->each,
						   grid->count)),
			       json_pack("{si si sf}", "x", (int)column, "y", (int)row, "shade",
					 0.15 + 0.85 * (double)flow.bytes /
							 (double)MAX(grid->most_bytes, 1))));
	}
	return list;
}

static json_t *heaviest_json(const struct run *run)
{
	g_autoptr(GArray) links = details_heaviest_links(run, LISTED_LINKS);
	json_t *list = json_array();

	for (unsigned i = 0; i < links->len; i++) {
		const struct link *link = &g_array_index(links, struct link, i);

		json_array_append_new(list, flow_json(link->flow, details_link_end(run, link->from),
						      details_link_end(run, link->to)));
	}
	return list;
}

json_t *job_chart_of_matrix(const struct run *run)
{
	g_autoptr(GHashTable) nodes = matrix_is_by_node(run) ? number_nodes(run) : NULL;
	struct grid grid = {nodes, .noun = nodes ? "node" : "rank"};
	struct flow unlisted = {0};
	struct traffic traffic;

	if (!run->matrix.links)
		return json_null();
	traffic = matrix_traffic(run);
	grid.count = nodes ? g_hash_table_size(nodes) : run->size;
	grid.each = divided_upwards(grid.count, MAX_SQUARES);
	fill_grid(&grid, &run->matrix);
	for (int locality = 0; locality < LOCALITY_COUNT; locality++)
		flow_add(&unlisted, run->matrix.unlisted[locality]);
	/* clang-format off */
	return json_pack("{sI sI so sb sI ss si si si sI so so}",
			 "messages", (json_int_t)traffic.all.count,
			 "all_bytes", (json_int_t)traffic.all.bytes,
			 "off_node_share", real_or_null(traffic.off_node_share),
			 "is_partial", run->matrix.lacks_messages,
			 "unlisted", (json_int_t)unlisted.count,
			 "noun", grid.noun,
			 "last", (int)grid.count - 1,
			 "each", grid.each > 1 ? (int)grid.each : 0,
			 "side", (int)divided_upwards(grid.count, grid.each),
			 "most_bytes", (json_int_t)grid.most_bytes,
			 "squares", squares_json(&grid),
			 "heaviest", heaviest_json(run));
	/* clang-format on */
}

static json_t *histogram_json(const char *title, const struct sizes *sizes)
{
	json_t *columns = json_array();
	unsigned first = RANK_SIZE_CLASSES - LEAST_SIZE_COLUMNS;
	unsigned last = 0;
	uint64_t most = 0;

	for (unsigned class = 1; class < RANK_SIZE_CLASSES; ++class) {
		if (sizes->counts[class]) {
			first = MIN(first, class);
			last = MAX(class, first + LEAST_SIZE_COLUMNS - 1);
			most = MAX(most, sizes->counts[class]);
		}
	}
	/* clang-format off */
	for (unsigned class = first; class <= last; class++)
		json_array_append_new(columns, json_pack("{so sI sb}",
			"name", json_taking(format_size_class(class)),
			"count", (json_int_t)sizes->counts[class],
			"has_label", has_label(class - first, last - first + 1)));
	return json_pack("{ss so sI sI}",
			 "title", title,
			 "columns", columns,
			 "most", (json_int_t)most,
			 "unknown", (json_int_t)sizes->unknown);
	/* clang-format on */
}

json_t *job_charts_of_sizes(const struct run *run)
{
	static const char *const titles[CALL_CLASSES_WITH_BYTES] = {
		"Point-to-point messages", "Collectives", "One-sided transfers",
		"Reads and writes"};
	json_t *list = json_array();

	for (int class = 0; class < CALL_CLASSES_WITH_BYTES; ++class) {
		struct sizes sizes = run_sizes(run, class);

		if (sizes.unknown || sizes_below(&sizes, UINT64_MAX))
			json_array_append_new(list, histogram_json(titles[class], &sizes));
	}
	return list;
}

json_t *job_chart_of_time(const struct run *run)
{
	const struct timeline *timeline = &run->timeline;
	unsigned length = timeline_length(timeline);
	json_t *columns;

	if (length == 0)
		return json_null();
	columns = json_array();
	/* clang-format off */
	for (unsigned i = 0; i < length; i++)
		json_array_append_new(columns, json_pack("{sf so sb}",
			"start", i * timeline->step_s,
			"share", real_or_null(timeline_share(timeline, i)),
			"has_label", has_label(i, length)));
	/* clang-format on */
	return json_pack("{so sf}", "columns", columns, "step", timeline->step_s);
}
