#include "interposer/payload.h"

static int ask(int (*question)(word comm, int *answer), word comm)
{
	int answer = 0;

	question(comm, &answer);
	return answer;
}

/* How many ranks a collective on COMM sends to. */
static int destinations(word comm)
{
	return ask(ask(abi.comm_test_inter, comm) ? abi.comm_remote_size : abi.comm_size, comm);
}

static bool is_root(word root, word comm)
{
	if ((int)root == abi.constants.root)
		return true;
	return (int)root == ask(abi.comm_rank, comm) && !ask(abi.comm_test_inter, comm);
}

/* On an intercommunicator, the group that holds the root contributes nothing. */
static bool contributes(word root)
{
	return (int)root != abi.constants.root && (int)root != abi.constants.proc_null;
}

static bool in_place(word sbuf)
{
	return sbuf == abi.constants.in_place;
}

static word count_at(word counts, int index)
{
	return (word)((const int *)counts)[index];
}

static word type_at(word types, int index)
{
	if (abi.constants.handle_bytes == sizeof(uint32_t))
		return ((const uint32_t *)types)[index];
	return ((const word *)types)[index];
}

static uint64_t total(word counts, int length, word type)
{
	uint64_t items = 0;

	for (int i = 0; i < length; i++)
		items += count_at(counts, i);
	return items ? items * payload_type_bytes(type) : 0;
}

uint64_t payload_allgather(word sbuf, word scount, word stype, word rcount, word rtype)
{
	return in_place(sbuf) ? payload_items(rcount, rtype) : payload_items(scount, stype);
}

uint64_t payload_allgatherv(word sbuf, word scount, word stype, word rcounts, word rtype, word comm)
{
	if (in_place(sbuf))
		return payload_items(count_at(rcounts, ask(abi.comm_rank, comm)), rtype);
	return payload_items(scount, stype);
}

uint64_t payload_gather(word sbuf, word scount, word stype, word rcount, word rtype, word root)
{
	return contributes(root) ? payload_allgather(sbuf, scount, stype, rcount, rtype) : 0;
}

uint64_t payload_gatherv(word sbuf, word scount, word stype, word rcounts, word rtype, word root,
			 word comm)
{
	if (!contributes(root))
		return 0;
	return payload_allgatherv(sbuf, scount, stype, rcounts, rtype, comm);
}

uint64_t payload_scatter(word count, word type, word root, word comm)
{
	return is_root(root, comm) ? payload_items(count, type) * destinations(comm) : 0;
}

uint64_t payload_scatterv(word counts, word type, word root, word comm)
{
	return is_root(root, comm) ? total(counts, destinations(comm), type) : 0;
}

uint64_t payload_alltoall(word sbuf, word scount, word stype, word rcount, word rtype, word comm)
{
	return payload_allgather(sbuf, scount, stype, rcount, rtype) * destinations(comm);
}

uint64_t payload_alltoallv(word sbuf, word scounts, word stype, word rcounts, word rtype, word comm)
{
	if (in_place(sbuf))
		return total(rcounts, destinations(comm), rtype);
	return total(scounts, destinations(comm), stype);
}

uint64_t payload_alltoallw(word sbuf, word scounts, word stypes, word rcounts, word rtypes,
			   word comm)
{
	word counts = in_place(sbuf) ? rcounts : scounts;
	word types = in_place(sbuf) ? rtypes : stypes;
	int length = destinations(comm);
	uint64_t bytes = 0;

	for (int i = 0; i < length; i++)
		bytes += payload_items(count_at(counts, i), type_at(types, i));
	return bytes;
}

/* The counts of these two are for the rank's own group, on an intercommunicator too. */
uint64_t payload_reduce_scatter(word counts, word type, word comm)
{
	return total(counts, ask(abi.comm_size, comm), type);
}

uint64_t payload_reduce_scatter_block(word count, word type, word comm)
{
	return payload_items(count, type) * ask(abi.comm_size, comm);
}
