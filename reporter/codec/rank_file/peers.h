/* Helpers of reader.c, which decodes a rank file. These decode what the file says of the rank's
 * peers, the other ranks that it exchanges point-to-point messages with. A thread counts its
 * messages in traffic tables, with one row for each peer. */
#pragma once

#include "common/rank_file.h"
#include "reporter/model/run.h"

/* Sets CURRENT's `peers` to the number of sends and receives that the rank has posted for each
 * peer. TABLES holds all the file's traffic tables. If they lack any message, `peers` is left NULL.
 */
void rank_peers_read_counts(struct current_call *current, const struct rank_header *header,
			    const GPtrArray *tables);

/* Adds the messages that TABLE counts as sent to MATRIX. */
void rank_peers_read_links(struct matrix *matrix, const struct rank_header *header,
			   const struct rank_traffic_table *table);

/* Adds the peers in TABLE to the `partners` of RANK, and notes any use of MPI_ANY_SOURCE. */
void rank_peers_read_partners(struct rank *rank, const struct rank_header *header,
			      const struct rank_traffic_table *table);

/* Sets in CURRENT which peers the call that THREAD is in waits for. CURRENT must have its name, and
 * rank_peers_read_counts() must come first if it is called at all. */
void rank_peers_read_wait(struct current_call *current, const struct rank_header *header,
			  const struct rank_thread *thread);
