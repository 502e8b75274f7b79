#include "reporter/model/matrix.h"

#include <math.h>

#include "reporter/model/run.h"

enum {
	/* More links are kept while parts are being merged. A link to a rank whose node has not
	 * been merged yet cannot be joined with the other links to that node. */
	MAX_OPEN_LINKS = 1 << 21
};

struct matrix matrix_new(void)
{
	return (struct matrix){.links = array_new(struct link)};
}

void matrix_clear(struct matrix *matrix)
{
	g_clear_pointer(&matrix->links, g_array_unref);
}

void flow_add(struct flow *sum, struct flow more)
{
	fields_merge(&flow_record, sum, &more, false);
}

const char *locality_name(enum locality locality)
{
	static const char *const names[LOCALITY_COUNT] = {"on_node", "off_node", "unknown"};

	return names[locality];
}

bool matrix_is_by_node(const struct run *run)
{
	return run->size > MAX_RANKS_WITH_STATS;
}

void matrix_add(struct run *run, const struct matrix *more)
{
	struct matrix *sum = &run->matrix;

	if (!sum->links || !more->links) {
		matrix_clear(sum);
		return;
	}
	g_array_append_vals(sum->links, more->links->data, more->links->len);
	for (int locality = 0; locality < LOCALITY_COUNT; locality++)
		flow_add(&sum->unlisted[locality], more->unlisted[locality]);
	fields_merge(&traffic_record, sum, more, false);
	if (sum->links->len > sum->condensed_length + MAX_OPEN_LINKS / 2)
		matrix_condense(run, MAX_OPEN_LINKS);
}

/* Maps each rank to the leader of its host, which is the host's lowest rank, plus 1. */
static GHashTable *find_leaders(const struct run *run)
{
	g_autoptr(GHashTable) by_host = g_hash_table_new(NULL, NULL);
	GHashTable *by_rank = g_hash_table_new(NULL, NULL);

	array_for_each(const struct rank, rank, run->ranks) {
		uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(by_host, rank->host));

		if (!known || rank->rank + 1 < known)
			g_hash_table_insert(by_host, (void *)rank->host,
					    GUINT_TO_POINTER(rank->rank + 1));
	}
	for (unsigned i = 0; i < run->ranks->len; i++)
		g_hash_table_insert(by_rank, GUINT_TO_POINTER(run_rank(run, i)->rank),
				    g_hash_table_lookup(by_host, run_rank(run, i)->host));
	return by_rank;
}

static uint32_t leader_of(GHashTable *leaders, uint32_t rank)
{
	uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(leaders, GUINT_TO_POINTER(rank)));

	return known ? known - 1 : rank;
}

static int by_ends(const void *a, const void *b)
{
	const struct link *first = a;
	const struct link *second = b;

	return first->from != second->from ? compare_leading_ranks(&first->from, &second->from)
					   : compare_leading_ranks(&first->to, &second->to);
}

int compare_links_by_descending_bytes(const void *a, const void *b)
{
	uint64_t first = ((const struct link *)a)->flow.bytes;
	uint64_t second = ((const struct link *)b)->flow.bytes;

	return first != second ? ORDER(second, first) : by_ends(a, b);
}

static void add_link(void *sum, const void *more)
{
	flow_add(&((struct link *)sum)->flow, ((const struct link *)more)->flow);
}

static void unlist_lightest(struct matrix *matrix, GHashTable *leaders, unsigned max_links)
{
	g_array_sort(matrix->links, compare_links_by_descending_bytes);
	for (unsigned i = max_links; i < matrix->links->len; i++) {
		const struct link *link = matrix_link(matrix, i);
		bool is_on_node = leader_of(leaders, link->from) == leader_of(leaders, link->to);

		flow_add(&matrix->unlisted[is_on_node ? LOCALITY_ON_NODE : LOCALITY_OFF_NODE],
			 link->flow);
	}
	g_array_set_size(matrix->links, max_links);
	g_array_sort(matrix->links, by_ends);
}

void matrix_condense(struct run *run, unsigned max_links)
{
	struct matrix *matrix = &run->matrix;
	g_autoptr(GHashTable) leaders = matrix->links ? find_leaders(run) : NULL;

	if (!leaders)
		return;
	for (unsigned i = 0; matrix_is_by_node(run) && i < matrix->links->len; i++) {
		matrix_link(matrix, i)->from = leader_of(leaders, matrix_link(matrix, i)->from);
		matrix_link(matrix, i)->to = leader_of(leaders, matrix_link(matrix, i)->to);
	}
	sort_and_sum(matrix->links, by_ends, add_link);
	if (matrix->links->len > max_links)
		unlist_lightest(matrix, leaders, max_links);
	matrix->condensed_length = matrix->links->len;
}

static enum locality locality_of(const struct run *run, const struct link *link)
{
	const struct rank *from = run_find_rank(run, link->from);
	const struct rank *to = run_find_rank(run, link->to);

	if (!from || !to)
		return LOCALITY_UNKNOWN;
	return from->host == to->host ? LOCALITY_ON_NODE : LOCALITY_OFF_NODE;
}

struct traffic matrix_traffic(const struct run *run)
{
	const struct matrix *matrix = &run->matrix;
	struct traffic traffic = {.off_node_share = NAN};
	uint64_t unknown_bytes;

	for (unsigned i = 0; i < matrix->links->len; i++)
		flow_add(&traffic.by_locality[locality_of(run, matrix_link(matrix, i))],
			 matrix_link(matrix, i)->flow);
	for (int locality = 0; locality < LOCALITY_COUNT; locality++) {
		flow_add(&traffic.by_locality[locality], matrix->unlisted[locality]);
		flow_add(&traffic.all, traffic.by_locality[locality]);
	}
	unknown_bytes = traffic.by_locality[LOCALITY_UNKNOWN].bytes;
	if (traffic.all.bytes && unknown_bytes <= traffic.all.bytes / 100 &&
	    !matrix->lacks_messages)
		traffic.off_node_share = (double)traffic.by_locality[LOCALITY_OFF_NODE].bytes /
					 (double)(traffic.all.bytes - unknown_bytes);
	return traffic;
}
