#include "interposer/messages/comms.h"

enum {
	COMMS_AT_A_TIME = 64
};

struct handles comms;
uint32_t comms_world_size;

static struct lock lock;

static size_t members_bytes(uint32_t count)
{
	return sizeof(struct members) + count * sizeof(uint32_t);
}

static struct comm *add_comm(word comm)
{
	static struct comm *spare;
	static size_t spare_count;
	struct comm *added = NULL;
	KEEP_STATE;

	lock_take(&lock);
	if (spare_count == 0 && (spare = pages_take(COMMS_AT_A_TIME * sizeof(*spare))))
		spare_count = COMMS_AT_A_TIME;
	if (spare_count) {
		added = &spare[--spare_count];
		added->handle = comm;
		handles_put(&comms, comm, (struct handle_facts){(uint64_t)added, 0});
	}
	lock_release(&lock);
	return added;
}

static void replace(word comm, bool is_known)
{
	struct comm *found = comms_find(comm);
	struct members *members = found ? found->members : NULL;

	if (!found && !(is_known && (found = add_comm(comm))))
		return;
	store_shared(found->members, NULL);
	found->is_known = is_known;
	found->series = (struct series){0};
	if (members) {
		KEEP_STATE;

		munmap(members, members_bytes(members->count));
	}
}

void comms_start(int world_size)
{
	comms_world_size = (uint32_t)world_size;
	if (!abi.session)
		replace(abi.comm_self, true);
}

void comms_made(word comm_address)
{
	word comm = abi_handle_at(comm_address, 0);

	if (comm != abi.comm_null)
		replace(comm, true);
}

void comms_forget(word comm_address)
{
	if (comm_address)
		replace(abi_handle_at(comm_address, 0), false);
}

static struct members *members_of(word comm, bool is_inter)
{
	struct comm *found = comms_find(comm);
	int count = abi_ask(is_inter ? abi.Comm_remote_size : abi.Comm_size, comm);
	struct members *members;

	lock_take(&lock);
	members = found->members;
	if (!members && (members = pages_take(members_bytes((uint32_t)count)))) {
		members->count = (uint32_t)count;
		store_shared(found->members, members);
	}
	lock_release(&lock);
	return members;
}

/* A process that was spawned or connected to is of another world, and has no rank in ours. */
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

COLD static uint32_t learn(word comm, int rank)
{
	KEEP_STATE;
	bool is_inter = abi_ask(abi.Comm_test_inter, comm);
	struct members *members = members_of(comm, is_inter);

	if (!members || (uint32_t)rank >= members->count)
		return RANK_PEER_UNKNOWN;
	store_shared(members->peers[rank], translate(comm, is_inter, rank));
	return members->peers[rank];
}

uint32_t comms_ask(word comm, int rank)
{
	uint32_t peer = comms_recall(comm, rank);

	return peer == COMMS_NOT_ASKED ? learn(comm & abi.handle_mask, rank) : peer;
}
