#include "reporter/render/html/job_charts.h"

#include "reporter/codec/json_values.h"
#include "reporter/render/html/layout.h"
#include "reporter/render/text/detail_tables.h"

enum {
	MAX_COLUMNS = 128,	 /* in the chart of ranks */
	MAX_SPARSE_COLUMNS = 16, /* up to this many, each column of that chart gets a label */
	MAX_SQUARES = 64,	 /* along each side of the matrix */
	LISTED_LINKS = 8,
	MIN_SIZE_COLUMNS = 8, /* in a histogram */
};

static uint32_t divide_rounding_up(uint32_t number, uint32_t divisor)
{
	return (number + divisor - 1) / divisor;
}

/* Names the COUNT ranks or nodes from FIRST on, of LIMIT in all: "ranks 8-11", or "node 3". */
static char *format_group(const char *noun, uint32_t first, uint32_t count, uint32_t limit)
{
	uint32_t last = MIN(first + count, limit) - 1;

	return last > first ? g_strdup_printf("%ss %u-%u", noun, first, last)
			    : g_strdup_printf("%s %u", noun, first);
}

/* Returns the column for the ranks from the index *NEXT on whose numbers are below END, and moves
 * *NEXT past them. Ranks that have left no data are not in the array. */
static json_t *column_of_ranks(const struct run *run, unsigned *next, uint32_t end)
{
	double elapsed_s = 0, work_s = 0, min_s = NAN, max_s = NAN;
	unsigned count = 0;

	for (; *next < run->ranks->len && run_rank(run, *next)->rank < end; ++*next, count++) {
		const struct rank *rank = run_rank(run, *next);

		elapsed_s += rank->elapsed_s;
		work_s += rank_work_s(rank);
		min_s = fmin(min_s, rank_work_s(rank));
		max_s = fmax(max_s, rank_work_s(rank));
	}
	/* clang-format off */
	return json_pack("{si so so so so so}",
			 "seen", (int)count,
			 "elapsed", real_or_null(count ? elapsed_s / count : NAN),
			 "work", real_or_null(count ? work_s / count : NAN),
			 "mpi", real_or_null(count ? MAX(elapsed_s - work_s, 0) / count : NAN),
			 "min", real_or_null(min_s),
			 "max", real_or_null(max_s));
	/* clang-format on */
}

json_t *job_chart_of_ranks(const struct run *run)
{
	uint32_t group_size = divide_rounding_up(run->size, MAX_COLUMNS);
	uint32_t count = divide_rounding_up(run->size, group_size);
	json_t *columns = json_array();
	unsigned next = 0;

	/* clang-format off */
	for (uint32_t i = 0; i < count; i++)
		json_array_append_new(columns, joined(
			column_of_ranks(run, &next, (i + 1) * group_size),
			json_pack("{so si sb}",
				  "name", json_string_take(format_group("rank", i * group_size, group_size, run->size)),
				  "first", (int)(i * group_size),
				  "has_label", count <= MAX_SPARSE_COLUMNS || column_has_label(i, count))));
	return json_pack("{so si sb}",
			 "columns", columns,
			 "group_size", group_size > 1 ? (int)group_size : 0,
			 "is_sparse", count <= MAX_SPARSE_COLUMNS);
	/* clang-format on */
}

/* In a matrix by node, each node's lowest rank stands for the node. Returns a map from those ranks
 * to the nodes' numbers, counted from 1. */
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

/* The heat map of the matrix, with the senders as rows and the receivers as columns. */
struct grid {
	GHashTable *nodes;   /* from number_nodes(), or NULL if the matrix is by rank */
	const char *noun;    /* "rank" or "node" */
	uint32_t count;	     /* of ranks or nodes */
	uint32_t group_size; /* the ranks or nodes along the side of one square */
	struct flow squares[MAX_SQUARES][MAX_SQUARES];
	uint64_t max_bytes;
};

/* Returns the position of RANK along a side of the grid, or UINT32_MAX if its node is unknown. */
static uint32_t position_of(const struct grid *grid, uint32_t rank)
{
	if (!grid->nodes)
		return rank;
	return GPOINTER_TO_UINT(g_hash_table_lookup(grid->nodes, GUINT_TO_POINTER(rank))) - 1;
}

static void fill_grid(struct grid *grid, const struct matrix *matrix)
{
	for (unsigned i = 0; i < matrix->links->len; i++) {
		uint32_t from = position_of(grid, matrix_link(matrix, i)->from);
		uint32_t to = position_of(grid, matrix_link(matrix, i)->to);
		struct flow *square;

		if (from >= grid->count || to >= grid->count)
			continue;
		square = &grid->squares[from / grid->group_size][to / grid->group_size];
		flow_add(square, matrix_link(matrix, i)->flow);
		grid->max_bytes = MAX(grid->max_bytes, square->bytes);
	}
}

/* Takes ownership of FROM and TO. */
static json_t *flow_json(struct flow flow, char *from, char *to)
{
	return json_pack("{so so sI sI}", "from", json_string_take(from), "to",
			 json_string_take(to), "count", (json_int_t)flow.count, "bytes",
			 (json_int_t)flow.bytes);
}

static char *side_label(const struct grid *grid, uint32_t square)
{
	return format_group(grid->noun, square * grid->group_size, grid->group_size, grid->count);
}

static json_t *squares_json(const struct grid *grid)
{
	json_t *list = json_array();

	for (uint32_t at = 0; at < MAX_SQUARES * MAX_SQUARES; at++) {
		uint32_t row = at / MAX_SQUARES;
		uint32_t column = at % MAX_SQUARES;
		struct flow flow = grid->squares[row][column];
		/* Even the faintest square must be visible. */
		double shade = 0.15 + 0.85 * (double)flow.bytes / (double)MAX(grid->max_bytes, 1);

		if (flow.count == 0)
			continue;
		json_array_append_new(list, joined(flow_json(flow, side_label(grid, row),
							     side_label(grid, column)),
						   json_pack("{si si sf}", "x", (int)column, "y",
							     (int)row, "shade", shade)));
	}
	return list;
}

static json_t *heaviest_json(const struct run *run)
{
	g_autoptr(GArray) links = heaviest_links(run, LISTED_LINKS);
	json_t *list = json_array();

	array_for_each(const struct link, link, links)
		json_array_append_new(list, flow_json(link->flow, format_link_end(run, link->from),
						      format_link_end(run, link->to)));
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
	grid.group_size = divide_rounding_up(grid.count, MAX_SQUARES);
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
			 "group_size", grid.group_size > 1 ? (int)grid.group_size : 0,
			 "side", (int)divide_rounding_up(grid.count, grid.group_size),
			 "max_bytes", (json_int_t)grid.max_bytes,
			 "squares", squares_json(&grid),
			 "heaviest", heaviest_json(run));
	/* clang-format on */
}

static json_t *histogram_json(const char *title, const struct sizes *sizes)
{
	json_t *columns = json_array();
	unsigned first = RANK_SIZE_CLASSES - MIN_SIZE_COLUMNS;
	unsigned last = 0;
	uint64_t max_count = 0;

	for (unsigned class = 1; class < RANK_SIZE_CLASSES; ++class) {
		if (sizes->counts[class]) {
			first = MIN(first, class);
			last = MAX(class, first + MIN_SIZE_COLUMNS - 1);
			max_count = MAX(max_count, sizes->counts[class]);
		}
	}
	/* clang-format off */
	for (unsigned class = first; class <= last; class++)
		json_array_append_new(columns, json_pack("{so sI sb}",
			"name", json_string_take(format_size_class(class)),
			"count", (json_int_t)sizes->counts[class],
			"has_label", column_has_label(class - first, last - first + 1)));
	return json_pack("{ss so sI sI}",
			 "title", title,
			 "columns", columns,
			 "max", (json_int_t)max_count,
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
			"has_label", column_has_label(i, length)));
	/* clang-format on */
	return json_pack("{so sf}", "columns", columns, "step", timeline->step_s);
}
