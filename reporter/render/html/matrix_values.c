/* The heat map of a run's communication matrix, with the senders as rows and the receivers as
 * columns. An "end" is a rank or, in a large run, a node. matrix.js draws the zoomed views, and
 * names their squares in the same way. */
#include "reporter/render/html/chart.h"
#include "reporter/render/html/run_values.h"
#include "reporter/render/text/detail_tables.h"

/* Even the faintest square must be visible. */
#define MIN_SHADE 0.15

enum {
	MAX_SQUARES = 64, /* along each side */
	LISTED_LINKS = 256,
	ZOOMED_LINKS = 30000,
};

struct grid {
	bool is_by_node;
	json_t *hosts;	     /* of each end */
	GHashTable *numbers; /* from the lowest rank of a node to its end, plus 1 */
	uint32_t count;	     /* of ends */
	uint32_t group_size; /* the ends along the side of one square */
	struct flow squares[MAX_SQUARES][MAX_SQUARES];
	uint64_t max_bytes;
};

static void find_ends(struct grid *grid, const struct run *run)
{
	g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);

	for (uint32_t i = 0; i < (grid->is_by_node ? run->ranks->len : run->size); i++) {
		const struct rank *rank =
			grid->is_by_node ? run_rank(run, i) : run_find_rank(run, i);

		if (grid->is_by_node && !g_hash_table_add(hosts, (void *)rank->host))
			continue;
		list_add(grid->hosts,
			 json_string_take(format_printable(rank ? rank->host : "an unknown node")));
		g_hash_table_insert(grid->numbers, GUINT_TO_POINTER(rank ? rank->rank : i),
				    GUINT_TO_POINTER(++grid->count));
	}
	grid->group_size = (grid->count + MAX_SQUARES - 1) / MAX_SQUARES;
}

/* Sets the two ends of LINK, and returns false if one is unknown. */
static bool find_link(const struct grid *grid, const struct link *link, uint32_t *from,
		      uint32_t *to)
{
	*from = GPOINTER_TO_UINT(g_hash_table_lookup(grid->numbers, GUINT_TO_POINTER(link->from))) -
		1;
	*to = GPOINTER_TO_UINT(g_hash_table_lookup(grid->numbers, GUINT_TO_POINTER(link->to))) - 1;
	return *from < grid->count && *to < grid->count;
}

/* Adds the LINKS up in the squares, and returns the first ZOOMED_LINKS of them for matrix.js. */
static json_t *fill_grid(struct grid *grid, const GArray *links)
{
	json_t *list = json_array();

	array_for_each(const struct link, link, links) {
		struct flow *square;
		uint32_t from, to;

		if (!find_link(grid, link, &from, &to))
			continue;
		square = &grid->squares[from / grid->group_size][to / grid->group_size];
		flow_add(square, link->flow);
		grid->max_bytes = MAX(grid->max_bytes, square->bytes);
		if (json_array_size(list) < ZOOMED_LINKS)
			list_add(list, json_pack("[IIII]", (json_int_t)from, (json_int_t)to,
						 (json_int_t)link->flow.count,
						 (json_int_t)link->flow.bytes));
	}
	return list;
}

static const char *host_of(const struct grid *grid, uint32_t end)
{
	return json_string_value(json_array_get(grid->hosts, end));
}

static const char *end_name(struct text_buffer *out, const struct grid *grid, uint32_t end)
{
	return grid->is_by_node ? host_of(grid, end) : formatted(out, "rank %u", end);
}

static const char *square_name(struct text_buffer *out, const struct grid *grid, uint32_t square)
{
	uint32_t first = square * grid->group_size;
	uint32_t last = MIN(first + grid->group_size, grid->count) - 1;

	if (first == last)
		return grid->is_by_node
			       ? host_of(grid, first)
			       : formatted(out, "rank %u on %s", first, host_of(grid, first));
	return grid->is_by_node
		       ? formatted(out, "%s … %s", host_of(grid, first), host_of(grid, last))
		       : formatted(out, "ranks %u-%u", first, last);
}

static json_t *squares_json(struct text_buffer *out, const struct grid *grid)
{
	json_t *list = json_array();

	for (uint32_t at = 0; at < MAX_SQUARES * MAX_SQUARES; at++) {
		uint32_t row = at / MAX_SQUARES;
		uint32_t column = at % MAX_SQUARES;
		struct flow flow = grid->squares[row][column];
		json_t *square;

		if (flow.count == 0)
			continue;
		square = add_object(list);
		put_number(square, "x", column);
		put_number(square, "y", row);
		put_number(square, "shade",
			   MIN_SHADE + (1 - MIN_SHADE) * (double)flow.bytes /
					       (double)MAX(grid->max_bytes, 1));
		put_text(square, "title",
			 formatted(out, "%s to %s: %s B in %s message%s",
				   square_name(out, grid, row), square_name(out, grid, column),
				   filtered(out, (double)flow.bytes, "count"),
				   filtered(out, (double)flow.count, "count"),
				   flow.count == 1 ? "" : "s"));
	}
	return list;
}

static void put_pairs(json_t *values, const struct run *run, const GArray *links)
{
	json_t *rows = put_list(values, "heaviest");

	for (unsigned i = 0; i < MIN(links->len, LISTED_LINKS); i++) {
		const struct link *link = &g_array_index(links, struct link, i);
		json_t *row = add_object(rows);

		put_value(row, "from", json_string_take(format_link_end(run, link->from)));
		put_value(row, "to", json_string_take(format_link_end(run, link->to)));
		put_number(row, "count", (double)link->flow.count);
		put_number(row, "bytes", (double)link->flow.bytes);
	}
	put_number(values, "pairs", links->len);
	put_number(values, "listed_pairs", links->len > LISTED_LINKS ? LISTED_LINKS : 0);
	put_number(values, "zoomed_pairs", links->len > ZOOMED_LINKS ? ZOOMED_LINKS : 0);
}

static void put_picture(json_t *values, const struct run *run, const GArray *links)
{
	g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
	struct grid grid = {matrix_is_by_node(run), json_array(), .numbers = numbers};
	struct text_buffer out = text_buffer_new(false);
	json_t *data = json_pack("{so}", "hosts", grid.hosts);

	find_ends(&grid, run);
	put_value(data, "links", fill_grid(&grid, links));
	put_flag(data, "has_all_links", links->len <= ZOOMED_LINKS);
	put_flag(data, "is_by_node", grid.is_by_node);
	put_number(data, "max_side", MAX_SQUARES);
	put_number(data, "min_shade", MIN_SHADE);
	put_value(values, "data", data);
	put_number(values, "min_shade", MIN_SHADE);
	put_text(values, "noun", grid.is_by_node ? "node" : "rank");
	put_text(values, "first", end_name(&out, &grid, 0));
	put_text(values, "last", end_name(&out, &grid, grid.count - 1));
	put_number(values, "group_size", grid.group_size);
	put_number(values, "side", ceil((double)grid.count / grid.group_size));
	put_number(values, "max_bytes", (double)grid.max_bytes);
	put_value(values, "squares", squares_json(&out, &grid));
	g_free(text_buffer_finish(&out));
}

json_t *matrix_values(const struct run *run)
{
	g_autoptr(GArray) links = run->matrix.links ? heaviest_links(run, UINT_MAX) : NULL;
	struct flow unlisted = {0};
	struct traffic traffic;
	json_t *values;

	if (!links)
		return json_null();
	traffic = matrix_traffic(run);
	for (int locality = 0; locality < LOCALITY_COUNT; locality++)
		flow_add(&unlisted, run->matrix.unlisted[locality]);
	values = json_object();
	put_number(values, "messages", (double)traffic.all.count);
	put_number(values, "all_bytes", (double)traffic.all.bytes);
	put_number(values, "off_node_share", traffic.off_node_share);
	put_flag(values, "is_partial", run->matrix.lacks_messages);
	put_number(values, "unlisted", (double)unlisted.count);
	put_picture(values, run, links);
	put_pairs(values, run, links);
	return values;
}
