/* Who sends point-to-point messages to whom, in world ranks. In a run that is too large for cells,
 * a node's lowest rank stands for all of that node's. */
#pragma once

#include "reporter/model/call_stats.h"

enum {
	MATRIX_MAX_LINKS = 1 << 17
};

struct flow {
	uint64_t count, bytes;
};

struct link {
	uint32_t from, to;
	struct flow flow;
};

/* Where a message went, as seen from its sender. */
enum locality {
	LOCALITY_ON_NODE,
	LOCALITY_OFF_NODE,
	LOCALITY_UNKNOWN,
	LOCALITY_COUNT
};

struct matrix {
	GArray *links;			      /* of struct link; NULL if the matrix is unknown */
	struct flow unlisted[LOCALITY_COUNT]; /* the messages that no link has */
	bool lacks_messages;		      /* some are not even among those */
	unsigned condensed_length;	      /* private */
};

#define matrix_link(matrix, index) (&g_array_index((matrix)->links, struct link, index))

struct traffic {
	struct flow all;
	struct flow by_locality[LOCALITY_COUNT];
	double off_node_share; /* of the bytes; NAN if there are none, or too many of unknown reach
				*/
};

struct run;

struct matrix matrix_new(void);
void matrix_clear(struct matrix *matrix);
void flow_add(struct flow *sum, struct flow more);

int compare_links_by_falling_bytes(const void *a, const void *b);

/* As the JSON has it. */
const char *locality_name(enum locality locality);

bool matrix_is_by_node(const struct run *run);

/* Adds MORE, which is of other ranks, to the matrix of RUN, which has those ranks by now. */
void matrix_add(struct run *run, const struct matrix *more);

/* Joins and sorts the links, and leaves the heaviest MAX_LINKS of them listed. RUN has all the
 * ranks of each of its hosts. */
void matrix_condense(struct run *run, unsigned max_links);

/* RUN is sorted, and its matrix known. */
struct traffic matrix_traffic(const struct run *run);
