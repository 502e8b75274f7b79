/* Numbers the nodes that Slurm's lists name, so that a list such as "n[001-512]" becomes a few
 * ranges of numbers (ranges.h), without a name being made for each node. The numbers are small, but
 * not all of them belong to a node. */
#pragma once

#include "reporter/util/ranges.h"

typedef struct node_numbers node_numbers_t;

/* Returns a numbering without nodes, which the caller frees with node_numbers_free(). */
struct node_numbers *node_numbers_new(void);
void node_numbers_free(struct node_numbers *numbers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(node_numbers_t, node_numbers_free)

/* Sets RANGES to the set of the nodes in LIST, which are of the interned CLUSTER. Returns false if
 * LIST is not as sacct prints one. */
bool node_numbers_parse(struct node_numbers *numbers, const char *cluster, const char *list,
			GArray *ranges);

/* Finds the NUMBER of the node NAME. Returns false if no list has had a node near it. */
bool node_numbers_find(struct node_numbers *numbers, const char *cluster, const char *name,
		       uint32_t *number);

/* Returns a number that is above all which have been given out. */
uint32_t node_numbers_limit(const struct node_numbers *numbers);

/* Returns the name of the node NUMBER, which the caller frees, and sets CLUSTER unless that is
 * NULL. */
char *node_numbers_name(const struct node_numbers *numbers, uint32_t number, const char **cluster);
