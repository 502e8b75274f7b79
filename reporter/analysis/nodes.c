#include "reporter/analysis/nodes.h"

#include <string.h>

static int by_descending_mean(const void *a, const void *b)
{
	const struct node *first = a;
	const struct node *second = b;

	return ORDER(second->mean_s, first->mean_s) ?: strverscmp(first->host, second->host);
}

GArray *nodes_of(const GArray *ranks)
{
	/* A node's number is its index plus 1, so that 0 can stand for a new host. */
	g_autoptr(GHashTable) number_by_host = g_hash_table_new(NULL, NULL);
	GArray *nodes = array_new(struct node);
	unsigned number = 0;

	array_for_each(const struct rank, rank, ranks) {
		double work_s = rank_work_s(rank);
		struct node *node;

		if (!number || nodes_at(nodes, number - 1)->host != rank->host)
			number = GPOINTER_TO_UINT(g_hash_table_lookup(number_by_host, rank->host));
		if (!number) {
			g_array_append_vals(nodes, &(struct node){rank->host, 0, work_s, 0, work_s},
					    1);
			number = nodes->len;
			g_hash_table_insert(number_by_host, (void *)rank->host,
					    GUINT_TO_POINTER(number));
		}
		node = nodes_at(nodes, number - 1);
		node->ranks++;
		node->mean_s += (work_s - node->mean_s) / node->ranks;
		node->min_s = MIN(node->min_s, work_s);
		node->max_s = MAX(node->max_s, work_s);
	}
	g_array_sort(nodes, by_descending_mean);
	return nodes;
}
