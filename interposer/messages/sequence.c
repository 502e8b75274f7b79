#include "interposer/messages/sequence.h"

struct sequence sequence_of_world;

static uint64_t mix(uint64_t hash, uint64_t more)
{
	hash = hash * HASH_GOLDEN_RATIO + more;
	hash = (hash ^ hash >> 33) * HASH_MURMUR_1;
	hash = (hash ^ hash >> 33) * HASH_MURMUR_2;
	return hash ^ hash >> 29;
}

static void begin(word comm, uint64_t seed)
{
	struct sequence *sequence = sequence_of(comm);

	if (sequence)
		*sequence = (struct sequence){.last_id = seed,
					      .needs_query = true,
					      .seed = mix(seed, 0),
					      .comm_id = (uint32_t)seed};
}

void sequence_start_world(int world_size)
{
	if (sequence_of_world.members)
		return;
	sequence_of_world = (struct sequence){.last_id = mix(0, 1),
					      .members = (uint32_t)world_size,
					      .comm_id = 1,
					      .has_checked_comm_id = true};
	begin(abi.comm_self, mix(0, 2));
}

void sequence_start_child(word comm_address, word parent)
{
	struct sequence *sequence = sequence_of(parent & abi.handle_mask);

	if (sequence)
		begin(abi_handle_at(comm_address, 0), mix(++sequence->seed, 3));
}

/* The size and the first and last member stand for all members, whose ranks would take long to
 * translate. */
void sequence_start_alone(word comm_address)
{
	static struct handle_map earlier; /* counts the communicators of each signature */
	word comm = abi_handle_at(comm_address, 0);
	uint64_t signature;
	uint64_t count;
	int size;
	PRESERVE_STATE;

	if (comm == abi.comm_null)
		return;
	size = abi_query(abi.Comm_size, comm);
	signature = mix(mix((uint64_t)size, comms_peer(comm, 0)), comms_peer(comm, size - 1));
	count = handles_get(&earlier, signature).first + 1;
	handles_put(&earlier, signature, (struct handle_value){count, 0});
	begin(comm, mix(signature, count));
}

void sequence_check_comm_id(struct sequence *sequence, word comm)
{
	PRESERVE_STATE;

	if (abi_query(abi.Comm_test_inter, comm))
		sequence->comm_id = 0;
	store_shared(sequence->has_checked_comm_id, true);
}

bool sequence_query_members(struct sequence *sequence, word comm)
{
	PRESERVE_STATE;

	if (sequence->needs_query && !abi_query(abi.Comm_test_inter, comm))
		sequence->members = (uint32_t)abi_query(abi.Comm_size, comm);
	/* The communicators that one call makes have the same start, so the first member must tell
	 * them apart. But a call can make several only if they are smaller than MPI_COMM_WORLD. For
	 * the others, MPICH is spared making a group, which takes memory for each member. */
	if (sequence->members && sequence->members < comms_world_size)
		sequence->last_id = mix(sequence->last_id, comms_peer(comm, 0));
	sequence->needs_query = false;
	return sequence->members != 0;
}
