/* Helpers of reader.c, which decodes a rank file: the binary file in which one rank has kept its
 * statistics. The helpers decode what the file says of the rank's peers, the other ranks that it
 * exchanges point-to-point messages with. A thread counts its messages in traffic tables, with one
 * row for each peer.
 *
 * HEADER is always the file's header. CURRENT is the rank's current call: the one that it is in, or
 * was in last. */
#pragma once

#include "common/rank_file.h"
#include "reporter/model/run.h"

/* Sets CURRENT's `peers` to the number of sends and receives that the rank has posted for each
 * peer. TABLES holds all the file's traffic tables. `peers` is left NULL if the counts may lack a
 * message, as after a pause by MPI_Pcontrol. */
void rank_peers_read_counts(struct current_call *current, const struct rank_header *header,
			    const GPtrArray *tables);

/* Adds to MATRIX the messages that TABLE counts as sent. Those to a peer that is unknown, or
 * outside MPI_COMM_WORLD, count as unlisted. */
void rank_peers_read_links(struct matrix *matrix, const struct rank_header *header,
			   const struct rank_traffic_table *table);

/* Adds the number of peers in TABLE to the `partners` of RANK, and notes any use of
 * MPI_ANY_SOURCE. */
void rank_peers_read_partners(struct rank *rank, const struct rank_header *header,
			      const struct rank_traffic_table *table);

/* Notes in CURRENT the peers for which THREAD is waiting in its call. The `name` of CURRENT must be
 * set, and rank_peers_read_counts() must come first if it is called at all. */
void rank_peers_read_wait(struct current_call *current, const struct rank_header *header,
			  const struct rank_thread *thread);
