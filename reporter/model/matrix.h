/* The communication matrix of a run (one MPI_COMM_WORLD): how many point-to-point messages and
 * bytes each rank has sent to each other rank. Ranks are those of MPI_COMM_WORLD. The matrix is
 * sparse, as a list of links.
 *
 * In a run of more than MAX_RANKS_WITH_STATS ranks, the matrix is between nodes instead, and the
 * lowest rank of each node stands for all of that node's ranks. */
#pragma once

#include "reporter/model/call_stats.h"

/* The maximum number of links that a profile keeps for one run. */
enum {
	MATRIX_MAX_LINKS = 1 << 17
};

/* A number of messages, and their bytes in all. */
struct flow {
	uint64_t count, bytes;
};

/* One element of the matrix: the messages from one rank to another. */
struct link {
	uint32_t from, to;
	struct flow flow;
};

/* Whether a message stayed on its sender's node. */
enum locality {
	LOCALITY_ON_NODE,
	LOCALITY_OFF_NODE,
	LOCALITY_UNKNOWN,
	LOCALITY_COUNT
};

struct matrix {
	GArray *links; /* of struct link; empty without messages; NULL if the matrix is unknown */
	/* The messages that are in no link, because their link was dropped or their receiver is
	 * unknown. */
	struct flow unlisted[LOCALITY_COUNT];
	bool lacks_messages;	   /* some messages were not counted at all */
	unsigned condensed_length; /* private */
};

/* Gives a pointer to the link INDEX of MATRIX. */
#define matrix_link(matrix, index) (&g_array_index((matrix)->links, struct link, index))

/* The totals of a matrix, with its unlisted messages. */
struct traffic {
	struct flow all;
	struct flow by_locality[LOCALITY_COUNT];
	/* The share of the bytes that left their node, from 0 to 1. It is NAN if there are no
	 * bytes, if some were not counted, or if the locality of more than 1% of them is
	 * unknown. */
	double off_node_share;
};

struct run;

/* Returns a matrix that is known and has no messages. The caller frees it with matrix_clear(). */
struct matrix matrix_new(void);

/* Frees the links, which makes the matrix unknown. */
void matrix_clear(struct matrix *matrix);

/* Adds the messages of MORE to SUM. */
void flow_add(struct flow *sum, struct flow more);

/* Compares two struct link, so that the one with more bytes sorts first. */
int compare_links_by_descending_bytes(const void *a, const void *b);

/* Returns the key of LOCALITY in a profile's JSON, such as "on_node". */
const char *locality_name(enum locality locality);

/* Returns whether RUN is so large that its matrix is between nodes, not ranks. */
bool matrix_is_by_node(const struct run *run);

/* Adds MORE, the matrix of further senders, to the matrix of RUN. The senders must have been added
 * to RUN already. If either matrix is unknown, so is the result. */
void matrix_add(struct run *run, const struct matrix *more);

/* Joins the links of RUN that have the same ends, and sorts them by sender and receiver. It keeps
 * the MAX_LINKS with the most bytes, and counts the others as unlisted. RUN may lack whole nodes,
 * but must have all the ranks of each of its nodes. An unknown matrix stays unknown. */
void matrix_condense(struct run *run, unsigned max_links);

/* Returns the totals of the matrix of RUN. RUN must have been through run_sort(), and its matrix
 * must be known. */
struct traffic matrix_traffic(const struct run *run);
