#include "interposer/messages/peers.h"

enum {
	/* A thread has room for all the ranks of any run whose report has a matrix by rank. */
	MAX_PEERS = 70 * RANK_TRAFFIC_ROWS,
	MAX_TABLES_IN_FILE = 96, /* the rest of the file is for call sites */
};

_Static_assert(RANK_FILE_MAX_BYTES / sizeof(struct rank_traffic) <= UINT16_MAX,
	       "the index can name every row");

static void give_up_counts(void)
{
	__atomic_fetch_or(&arena->flags, RANK_HAS_UNCOUNTED_MESSAGES, __ATOMIC_RELAXED);
}

static struct rank_traffic_table *new_table(const struct thread_slot *slot)
{
	static unsigned count_in_file;
	struct rank_traffic_table *table = NULL;

	this_thread.is_busy = true;
	arena_lock();
	if (count_in_file++ < MAX_TABLES_IN_FILE)
		table = arena_prepare(RANK_RECORD_TRAFFIC, sizeof(*table), ARENA_GENERAL);
	if (table) {
		table->thread = arena_offset(slot->record);
		arena_publish(&table->record);
	}
	arena_unlock();
	this_thread.is_busy = false;
	return table;
}

static struct rank_traffic *add_row(struct thread_slot *slot, uint32_t peer)
{
	struct rank_traffic *row;

	if (slot->peer_count % RANK_TRAFFIC_ROWS == 0)
		slot->last_table = slot->peer_count < MAX_PEERS ? new_table(slot) : NULL;
	if (!slot->last_table)
		return NULL;
	row = &slot->last_table->rows[slot->peer_count++ % RANK_TRAFFIC_ROWS];
	row->peer = peer;
	slot->peer_index[peers_slot(slot->peer_index, peer)] =
		(uint16_t)(arena_offset(row) / sizeof(*row));
	return row;
}

/* Makes the thread's index. Its first row, RANK_PEER_UNKNOWN, later serves as the overflow row. */
static void open_index(struct thread_slot *slot)
{
	/* An overflow row outside the file. Nobody reads it, but with it the hot path can be
	 * used. */
	static struct rank_traffic lost;
	PRESERVE_STATE;

	slot->peer_index = pages_allocate(PEER_INDEX_SLOTS * sizeof(*slot->peer_index));
	if (slot->peer_index && !add_row(slot, RANK_PEER_UNKNOWN)) {
		give_up_counts();
		slot->overflow_traffic = &lost;
	}
}

static struct rank_traffic *traffic_of(uint32_t peer)
{
	struct thread_slot *slot = this_thread.slot;
	const uint16_t *index;
	struct rank_traffic *row;

	if (unlikely(slot && !slot->peer_index))
		open_index(slot);
	index = this_thread.peer_index = slot ? slot->peer_index : NULL;
	if (unlikely(!index)) {
		give_up_counts();
		return NULL;
	}
	row = peers_row_at(index[peers_slot(index, peer)]);
	if (likely(row->peer == peer) || (!slot->overflow_traffic && (row = add_row(slot, peer))))
		return row;
	if (!slot->overflow_traffic)
		slot->overflow_traffic = peers_row_at(index[peers_slot(index, RANK_PEER_UNKNOWN)]);
	return slot->overflow_traffic;
}

static uint32_t peer_of(word comm, struct peer_arg argument)
{
	return argument.exists && argument.rank != abi.constants.proc_null
		       ? comms_peer(comm, argument.rank)
		       : 0;
}

void peers_find(struct call_peers *peers, word comm, struct peer_arg dest, struct peer_arg source)
{
	peers->to = peer_of(comm, dest);
	peers->from = peer_of(comm, source);
	peers->to_traffic = peers->to ? traffic_of(peers->to) : NULL;
	peers->from_traffic = peers->from ? traffic_of(peers->from) : NULL;
}

uint32_t peers_find_of_request(word comm, struct peer_arg dest, struct peer_arg source)
{
	return peers_of_request(
		&(struct call_peers){.to = peer_of(comm, dest), .from = peer_of(comm, source)});
}

void peers_count(uint32_t peer, uint64_t bytes)
{
	struct rank_traffic *row =
		peer & ~RANK_PEER_MASK ? traffic_of(peer & RANK_PEER_MASK) : NULL;
	struct rank_thread *thread = this_thread.record;

	if (!row)
		return;
	peers_count_one(peer & RANK_PEER_SEND ? &row->sends : &row->receives);
	if (peer & RANK_PEER_SEND)
		peers_add_message(row, bytes);
	if (thread->peer_count < thread->peer_capacity)
		thread->peers[thread->peer_count++] = peer;
}

uint32_t peers_posted(uint32_t peer)
{
	const uint16_t *index = this_thread.peer_index;
	const struct rank_traffic *row =
		index ? peers_row_at(index[peers_slot(index, peer & RANK_PEER_MASK)]) : NULL;

	if (!row || row->peer != (peer & RANK_PEER_MASK))
		return 0;
	return peer & RANK_PEER_SEND ? row->sends : row->receives;
}

void peers_clear(void)
{
	const uint16_t *index = this_thread.slot ? this_thread.slot->peer_index : NULL;

	for (size_t at = 0; index && at < PEER_INDEX_SLOTS; at++)
		if (index[at])
			peers_row_at(index[at])->messages = peers_row_at(index[at])->bytes = 0;
}
