#include "interposer/messages/peers.h"

enum {
	/* Room for all the ranks of a world that gets a matrix by rank. */
	MAX_PEERS = 70 * RANK_TRAFFIC_ROWS,
	MAX_TABLES_IN_FILE = 96, /* the rest of it is for sites */
};

_Static_assert(RANK_FILE_MAX_BYTES / sizeof(struct rank_traffic) <= UINT16_MAX, "as a slot holds");

static void give_up_counts(void)
{
	__atomic_fetch_or(&arena->flags, RANK_HAS_UNCOUNTED_MESSAGES, __ATOMIC_RELAXED);
}

static struct rank_traffic_table *new_table(const struct seat *seat)
{
	static unsigned count_in_file;
	struct rank_traffic_table *table = NULL;

	this_thread.is_busy = true;
	arena_lock();
	if (count_in_file++ < MAX_TABLES_IN_FILE)
		table = arena_prepare(RANK_RECORD_TRAFFIC, sizeof(*table), ARENA_SHARED);
	if (table) {
		table->thread = arena_offset(seat->record);
		arena_publish(&table->record);
	}
	arena_unlock();
	this_thread.is_busy = false;
	return table;
}

static struct rank_traffic *add_row(struct seat *seat, uint32_t peer)
{
	struct rank_traffic *row;

	if (seat->peer_count % RANK_TRAFFIC_ROWS == 0)
		seat->last_table = seat->peer_count < MAX_PEERS ? new_table(seat) : NULL;
	if (!seat->last_table)
		return NULL;
	row = &seat->last_table->rows[seat->peer_count++ % RANK_TRAFFIC_ROWS];
	row->peer = peer;
	seat->peer_index[peers_slot(seat->peer_index, peer)] =
		(uint16_t)(arena_offset(row) / sizeof(*row));
	return row;
}

/* The first row is for the peers that will get none. */
static void open_index(struct seat *seat)
{
	/* Nobody will read this one, but it opens the hot path. */
	static struct rank_traffic lost;
	KEEP_STATE;

	seat->peer_index = pages_take(PEER_INDEX_SLOTS * sizeof(*seat->peer_index));
	if (seat->peer_index && !add_row(seat, RANK_PEER_UNKNOWN)) {
		give_up_counts();
		seat->overflow_traffic = &lost;
	}
}

static struct rank_traffic *traffic_of(uint32_t peer)
{
	struct seat *seat = this_thread.seat;
	const uint16_t *index;
	struct rank_traffic *row;

	if (unlikely(seat && !seat->peer_index))
		open_index(seat);
	index = this_thread.peer_index = seat ? seat->peer_index : NULL;
	if (unlikely(!index)) {
		give_up_counts();
		return NULL;
	}
	row = peers_row_at(index[peers_slot(index, peer)]);
	if (likely(row->peer == peer) || (!seat->overflow_traffic && (row = add_row(seat, peer))))
		return row;
	if (!seat->overflow_traffic)
		seat->overflow_traffic = peers_row_at(index[peers_slot(index, RANK_PEER_UNKNOWN)]);
	return seat->overflow_traffic;
}

static uint32_t peer_of(word comm, struct end end)
{
	return end.exists && end.rank != abi.constants.proc_null ? comms_ask(comm, end.rank) : 0;
}

void peers_find(struct ends *ends, word comm, struct end dest, struct end source)
{
	ends->to = peer_of(comm, dest);
	ends->from = peer_of(comm, source);
	ends->to_traffic = ends->to ? traffic_of(ends->to) : NULL;
	ends->from_traffic = ends->from ? traffic_of(ends->from) : NULL;
}

uint32_t peers_of_request(word comm, struct end dest, struct end source)
{
	return ends_request_peer(
		&(struct ends){.to = peer_of(comm, dest), .from = peer_of(comm, source)});
}

void peers_count(uint32_t peer, uint64_t bytes)
{
	struct rank_traffic *row =
		peer & ~RANK_PEER_MASK ? traffic_of(peer & RANK_PEER_MASK) : NULL;

	if (row && (peer & RANK_PEER_SEND)) {
		row->sends++;
		peers_add_message(row, bytes);
	} else if (row) {
		row->receives++;
	}
}

void peers_clear(void)
{
	const uint16_t *index = this_thread.seat ? this_thread.seat->peer_index : NULL;

	for (size_t at = 0; index && at < PEER_INDEX_SLOTS; at++)
		if (index[at])
			peers_row_at(index[at])->messages = peers_row_at(index[at])->bytes = 0;
}
