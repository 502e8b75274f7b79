/* The tables that only `show --all` prints for a run (one MPI_COMM_WORLD): its busiest nodes, who
 * sent most to whom, the sizes of its messages, and its share of time in MPI as the run went on.
 *
 * A link is the point-to-point traffic from one rank to another. The HTML page lists links too. */
#pragma once

#include "reporter/model/run.h"
#include "reporter/util/text_buffer.h"

/* Appends the tables for RUN to the report in OUT, leaving out each one that has no data. */
void detail_tables_describe(struct text_buffer *out, const struct run *run);

/* Returns a new GArray of struct link with the links of RUN that carried the most bytes, in
 * descending order, and at most LIMIT of them. The caller unrefs the array. RUN->matrix.links must
 * not be NULL. */
GArray *heaviest_links(const struct run *run, unsigned limit);

/* Returns the label for RANK as an end of a link: "rank 3", or the rank's host name if RUN is so
 * large that its links are between nodes. The caller frees the label with g_free(). */
char *format_link_end(const struct run *run, uint32_t rank);
