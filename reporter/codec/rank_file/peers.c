#include "reporter/codec/rank_file/peers.h"

static bool is_in_world(uint32_t peer, const struct rank_header *header)
{
	return peer >= RANK_PEER_FIRST && peer - RANK_PEER_FIRST < header->size;
}

static void add_row(void *sum, const void *more)
{
	((struct peer *)sum)->sends += ((const struct peer *)more)->sends;
	((struct peer *)sum)->receives += ((const struct peer *)more)->receives;
}

void rank_peers_read_counts(struct current_call *current, const struct rank_header *header,
			    const GPtrArray *tables)
{
	g_autoptr(GArray) peers = array_new(struct peer);

	/* Nothing is counted while the profile is paused. */
	if ((header->flags & RANK_HAS_UNCOUNTED_MESSAGES) || header->interval)
		return;
	for (unsigned i = 0; i < tables->len * RANK_TRAFFIC_ROWS; i++) {
		const struct rank_traffic_table *table = tables->pdata[i / RANK_TRAFFIC_ROWS];
		const struct rank_traffic *row = &table->rows[i % RANK_TRAFFIC_ROWS];

		if (is_in_world(row->peer, header))
			g_array_append_vals(peers,
					    &(struct peer){.rank = row->peer - RANK_PEER_FIRST,
							   .sends = row->sends,
							   .receives = row->receives},
					    1);
		else if (row->peer == RANK_PEER_ANY)
			current->receives_from_any = true;
		else if (row->sends || row->receives)
			return;
	}
	sort_and_sum(peers, compare_leading_ranks, add_row);
	current->peers = g_steal_pointer(&peers);
}

void rank_peers_read_links(struct matrix *matrix, const struct rank_header *header,
			   const struct rank_traffic_table *table)
{
	for (const struct rank_traffic *row = table->rows; row < table->rows + RANK_TRAFFIC_ROWS;
	     row++) {
		struct link link = {header->rank,
				    row->peer - RANK_PEER_FIRST,
				    {MIN(row->messages, INT64_MAX), MIN(row->bytes, INT64_MAX)}};

		if (row->messages && is_in_world(row->peer, header))
			g_array_append_val(matrix->links, link);
		else if (row->messages)
			flow_add(&matrix->unlisted[LOCALITY_UNKNOWN], link.flow);
	}
}

void rank_peers_read_partners(struct rank *rank, const struct rank_header *header,
			      const struct rank_traffic_table *table)
{
	for (unsigned i = 0; i < RANK_TRAFFIC_ROWS; i++) {
		rank->partners += is_in_world(table->rows[i].peer, header);
		rank->uses_any_source |= table->rows[i].peer == RANK_PEER_ANY;
	}
}

static void add_awaited_peer(struct current_call *current, uint32_t rank, uint32_t direction)
{
	struct peer *counts = current_call_peer(current, rank);

	if (counts) {
		counts->awaits_send |= (direction & RANK_PEER_SEND) != 0;
		counts->awaits_receive |= (direction & RANK_PEER_RECEIVE) != 0;
	}
	if (!current->waiting_for)
		current->waiting_for = array_new(uint32_t);
	for (unsigned i = 0; i < current->waiting_for->len; i++)
		if (awaited_rank(current, i) == rank)
			return;
	g_array_append_val(current->waiting_for, rank);
	g_array_sort(current->waiting_for, compare_leading_ranks);
}

void rank_peers_read_wait(struct current_call *current, const struct rank_header *header,
			  const struct rank_thread *thread)
{
	size_t room = (thread->record.size_bytes - offsetof(struct rank_thread, peers)) /
		      sizeof(thread->peers[0]);

	for (size_t i = 0; i < MIN(thread->peer_count, room); i++) {
		uint32_t peer = thread->peers[i] < RANK_PEER_COLLECTIVE
					? thread->peers[i] & RANK_PEER_MASK
					: RANK_PEER_UNKNOWN;

		if (is_in_world(peer, header))
			add_awaited_peer(current, peer - RANK_PEER_FIRST, thread->peers[i]);
		else if (peer == RANK_PEER_ANY)
			current->waits_for_any = true;
		else
			current->waits_for_others = true;
	}
	/* MPI_Waitany and MPI_Waitsome would have returned if any request were complete, so every
	 * peer holds them up. */
	current->waits_for_each = function_traits(current->name)->waits_for_one ||
				  (current->waiting_for && current->waiting_for->len == 1 &&
				   !current->waits_for_any && !current->waits_for_others);
}
