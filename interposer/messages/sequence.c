#include "interposer/messages/sequence.h"

struct series series_of_world;

static uint64_t mix(uint64_t hash, uint64_t more)
{
	hash = hash * SERIES_STEP + more;
	hash = (hash ^ hash >> 33) * UINT64_C(0xff51afd7ed558ccd);
	hash = (hash ^ hash >> 33) * UINT64_C(0xc4ceb9fe1a85ec53);
	return hash ^ hash >> 29;
}

static void begin(word comm, uint64_t seed)
{
	struct series *series = series_of(comm);

	if (series)
		*series = (struct series){.last_name = seed,
					  .is_due = true,
					  .seed = mix(seed, 0),
					  .id = (uint32_t)seed};
}

void series_start(int world_size)
{
	if (series_of_world.members)
		return;
	series_of_world = (struct series){.last_name = mix(0, 1),
					  .members = (uint32_t)world_size,
					  .id = 1,
					  .has_checked_id = true};
	begin(abi.comm_self, mix(0, 2));
}

void series_derive(word comm_address, word parent)
{
	struct series *series = series_of(parent & abi.handle_mask);

	if (series)
		begin(abi_handle_at(comm_address, 0), mix(++series->seed, 3));
}

/* Its size and two of its members stand for all, whose ranks would take long to translate. */
void series_found(word comm_address)
{
	static struct handles earlier; /* how many there have been of each signature */
	word comm = abi_handle_at(comm_address, 0);
	uint64_t signature;
	uint64_t count;
	int size;
	KEEP_STATE;

	if (comm == abi.comm_null)
		return;
	size = abi_ask(abi.Comm_size, comm);
	signature = mix(mix((uint64_t)size, comms_ask(comm, 0)), comms_ask(comm, size - 1));
	count = handles_get(&earlier, signature).first + 1;
	handles_put(&earlier, signature, (struct handle_facts){count, 0});
	begin(comm, mix(signature, count));
}

void series_check_id(struct series *series, word comm)
{
	KEEP_STATE;

	if (abi_ask(abi.Comm_test_inter, comm))
		series->id = 0;
	store_shared(series->has_checked_id, true);
}

bool series_ask(struct series *series, word comm)
{
	KEEP_STATE;

	if (series->is_due && !abi_ask(abi.Comm_test_inter, comm))
		series->members = (uint32_t)abi_ask(abi.Comm_size, comm);
	/* One call makes several communicators only if they are smaller than the world. For the
	 * others, MPICH is spared a group, which takes memory for each member. */
	if (series->members && series->members < comms_world_size)
		series->last_name = mix(series->last_name, comms_ask(comm, 0));
	series->is_due = false;
	return series->members != 0;
}
