#include "interposer/messages/payload.h"

/* How many ranks a collective on COMM sends to. */
static int destinations(word comm)
{
	return abi_query(
		abi_query(abi.Comm_test_inter, comm) ? abi.Comm_remote_size : abi.Comm_size, comm);
}

static bool is_root(int root, word comm)
{
	if (root == abi.constants.root)
		return true;
	return root == abi_query(abi.Comm_rank, comm) && !abi_query(abi.Comm_test_inter, comm);
}

/* On an intercommunicator, the group that holds the root contributes nothing. */
static bool contributes(int root)
{
	return root != abi.constants.root && root != abi.constants.proc_null;
}

static bool in_place(word sbuf)
{
	return sbuf == abi.constants.in_place;
}

static uint64_t total(struct counts counts, int length, word type)
{
	int64_t items = 0;

	for (int i = 0; i < length; i++)
		items += count_at(counts, i);
	return payload_items(items, type);
}

uint64_t payload_allgather(word sbuf, int64_t scount, word stype, int64_t rcount, word rtype)
{
	return in_place(sbuf) ? payload_items(rcount, rtype) : payload_items(scount, stype);
}

uint64_t payload_allgatherv(word sbuf, int64_t scount, word stype, struct counts rcounts,
			    word rtype, word comm)
{
	if (in_place(sbuf))
		return payload_items(count_at(rcounts, abi_query(abi.Comm_rank, comm)), rtype);
	return payload_items(scount, stype);
}

uint64_t payload_gather(word sbuf, int64_t scount, word stype, int64_t rcount, word rtype, int root)
{
	return contributes(root) ? payload_allgather(sbuf, scount, stype, rcount, rtype) : 0;
}

uint64_t payload_gatherv(word sbuf, int64_t scount, word stype, struct counts rcounts, word rtype,
			 int root, word comm)
{
	if (!contributes(root))
		return 0;
	return payload_allgatherv(sbuf, scount, stype, rcounts, rtype, comm);
}

uint64_t payload_scatter(int64_t count, word type, int root, word comm)
{
	return is_root(root, comm) ? payload_items(count, type) * destinations(comm) : 0;
}

uint64_t payload_scatterv(struct counts counts, word type, int root, word comm)
{
	return is_root(root, comm) ? total(counts, destinations(comm), type) : 0;
}

uint64_t payload_alltoall(word sbuf, int64_t scount, word stype, int64_t rcount, word rtype,
			  word comm)
{
	return payload_allgather(sbuf, scount, stype, rcount, rtype) * destinations(comm);
}

uint64_t payload_alltoallv(word sbuf, struct counts scounts, word stype, struct counts rcounts,
			   word rtype, word comm)
{
	if (in_place(sbuf))
		return total(rcounts, destinations(comm), rtype);
	return total(scounts, destinations(comm), stype);
}

uint64_t payload_alltoallw(word sbuf, struct counts scounts, word stypes, struct counts rcounts,
			   word rtypes, word comm)
{
	struct counts counts = in_place(sbuf) ? rcounts : scounts;
	word types = in_place(sbuf) ? rtypes : stypes;
	int length = destinations(comm);
	uint64_t bytes = 0;

	for (int i = 0; i < length; i++)
		bytes += payload_items(count_at(counts, i), abi_handle_at(types, i));
	return bytes;
}

/* The counts of a reduce-scatter are for the rank's own group, on an intercommunicator too. */
uint64_t payload_reduce_scatter(struct counts counts, word type, word comm)
{
	return total(counts, abi_query(abi.Comm_size, comm), type);
}

uint64_t payload_reduce_scatter_block(int64_t count, word type, word comm)
{
	return payload_items(count, type) * abi_query(abi.Comm_size, comm);
}
