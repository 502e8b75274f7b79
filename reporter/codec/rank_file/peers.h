/* The part of a rank file that tells whom the rank exchanges messages with. */
#pragma once

#include "common/rank_file.h"
#include "reporter/model/run.h"

/* Fills in STAY's counts from the rank's TABLES, which are struct rank_traffic_table. */
void rank_peers_read_counts(struct current_call *current, const struct rank_header *header,
			    const GPtrArray *tables);

/* These add what one TABLE has. */
void rank_peers_read_links(struct matrix *matrix, const struct rank_header *header,
			   const struct rank_traffic_table *table);
void rank_peers_read_partners(struct rank *rank, const struct rank_header *header,
			      const struct rank_traffic_table *table);

/* Fills in whom STAY's call waits for. The counts, if any, come first. */
void rank_peers_read_wait(struct current_call *current, const struct rank_header *header,
			  const struct rank_thread *thread);
