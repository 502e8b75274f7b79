#include "interposer/messages/comms.h"

enum {
	COMMS_AT_A_TIME = 64
};

struct handle_map comms;
uint32_t comms_world_size;

static struct lock lock;

static size_t peer_cache_bytes(uint32_t count)
{
	return sizeof(struct peer_cache) + count * sizeof(uint32_t);
}

static struct comm *add_comm(word comm)
{
	static struct comm *spare;
	static size_t spare_count;
	struct comm *added = NULL;
	PRESERVE_STATE;

	lock_take(&lock);
	if (spare_count == 0 && (spare = pages_allocate(COMMS_AT_A_TIME * sizeof(*spare))))
		spare_count = COMMS_AT_A_TIME;
	if (spare_count) {
		added = &spare[--spare_count];
		added->handle = comm;
		handles_put(&comms, comm, (struct handle_value){(uint64_t)added, 0});
	}
	lock_release(&lock);
	return added;
}

static void reset_comm(word comm, bool is_known)
{
	struct comm *found = comms_find(comm);
	struct peer_cache *peer_cache = found ? found->peer_cache : NULL;

	if (!found && !(is_known && (found = add_comm(comm))))
		return;
	store_shared(found->peer_cache, NULL);
	found->is_known = is_known;
	found->sequence = (struct sequence){0};
	threads_forget_cached_calls();
	if (peer_cache) {
		PRESERVE_STATE;

		munmap(peer_cache, peer_cache_bytes(peer_cache->count));
	}
}

void comms_start(int world_size)
{
	comms_world_size = (uint32_t)world_size;
	if (!abi.session)
		reset_comm(abi.comm_self, true);
}

void comms_add(word comm_address)
{
	word comm = abi_handle_at(comm_address, 0);

	if (comm != abi.comm_null)
		reset_comm(comm, true);
}

void comms_forget(word comm_address)
{
	if (comm_address)
		reset_comm(abi_handle_at(comm_address, 0), false);
}

static struct peer_cache *peer_cache_of(word comm, bool is_inter)
{
	struct comm *found = comms_find(comm);
	int count = abi_query(is_inter ? abi.Comm_remote_size : abi.Comm_size, comm);
	struct peer_cache *peer_cache;

	lock_take(&lock);
	peer_cache = found->peer_cache;
	if (!peer_cache && (peer_cache = pages_allocate(peer_cache_bytes((uint32_t)count)))) {
		peer_cache->count = (uint32_t)count;
		store_shared(found->peer_cache, peer_cache);
	}
	lock_release(&lock);
	return peer_cache;
}

/* A process that was spawned or connected to belongs to another run, and has no rank in ours. */
static uint32_t translate(word comm, bool is_inter, int rank)
{
	int world_rank = -1;
	word world = 0;
	word group = 0;

	if (!abi_world_group(&world))
		return RANK_PEER_UNKNOWN;
	if ((is_inter ? abi.Comm_remote_group : abi.Comm_group)(comm, &group) == 0) {
		abi.Group_translate_ranks(group, 1, &rank, world, &world_rank);
		abi.Group_free(&group);
	}
	abi.Group_free(&world);
	return world_rank < 0 ? RANK_PEER_UNKNOWN : RANK_PEER_FIRST + (uint32_t)world_rank;
}

COLD static uint32_t cache_peer(word comm, int rank)
{
	PRESERVE_STATE;
	bool is_inter = abi_query(abi.Comm_test_inter, comm);
	struct peer_cache *peer_cache = peer_cache_of(comm, is_inter);

	if (!peer_cache || (uint32_t)rank >= peer_cache->count)
		return RANK_PEER_UNKNOWN;
	store_shared(peer_cache->peers[rank], translate(comm, is_inter, rank));
	return peer_cache->peers[rank];
}

uint32_t comms_peer(word comm, int rank)
{
	uint32_t peer = comms_cached_peer(comm, rank);

	return peer == COMMS_NOT_CACHED ? cache_peer(comm & abi.handle_mask, rank) : peer;
}
