/* Works out a call's payload: the bytes that this rank hands to an MPI function. The payload of a
 * receive is 0. docs/user/report.md has the rules, and common/calls.tbl says which function here
 * serves which MPI function. The parameters are the call's own arguments; sbuf, scount(s) and
 * stype(s) describe its send buffer, and rcount(s) and rtype(s) its receive buffer.
 *
 * MPI lets an argument that it ignores hold anything, and asking for the size of a junk type aborts
 * the job. So each function here reads only the arguments that are significant on this rank, and
 * may be called only after the call has succeeded. util/base.h explains HOT and `word`. */
#pragma once

#include "interposer/loading/abi.h"

/* An argument that is an array of counts: of int or, in a large-count call, of MPI_Count. */
struct counts {
	word address;
	bool is_large;
};

/* Returns element INDEX of COUNTS. */
HOT int64_t count_at(struct counts counts, int index)
{
	return counts.is_large ? ((const int64_t *)counts.address)[index]
			       : ((const int *)counts.address)[index];
}

/* Returns the size of the datatype TYPE, or 0 if MPI gives none. This asks MPI, unless the type is
 * a common predefined one. */
HOT uint64_t payload_type_bytes(word type)
{
	const struct abi_type *common = abi_type_slot(type);
	int64_t size_bytes = 0;

	if (likely(common->handle == (type & abi.handle_mask)))
		return (uint64_t)common->size_bytes;
	abi.Type_size_x(type, &size_bytes);
	return size_bytes > 0 ? (uint64_t)size_bytes : 0;
}

/* Returns the size of COUNT items of TYPE. Unless COUNT is positive, the result is 0 and TYPE is
 * not read. */
HOT uint64_t payload_items(int64_t count, word type)
{
	return count > 0 ? (uint64_t)count * payload_type_bytes(type) : 0;
}

/* Returns the size of a message to DEST, which is 0 for MPI_PROC_NULL. */
HOT uint64_t payload_send(int64_t count, word type, int dest)
{
	return dest == abi.constants.proc_null ? 0 : payload_items(count, type);
}

/* Returns the size of the buffer of MPI_Bcast or MPI_Reduce. On an intercommunicator, the other
 * ranks of the root's group pass MPI_PROC_NULL as the ROOT, and their payload is 0. */
HOT uint64_t payload_rooted(int64_t count, word type, int root)
{
	return payload_send(count, type, root);
}

/* Returns the size of a partitioned send to DEST, with ITEMS in each of its PARTITIONS. */
HOT uint64_t payload_partitioned(int partitions, int64_t items, word type, int dest)
{
	return payload_send(partitions * items, type, dest);
}

/* Each of the four gather functions returns this rank's own contribution, also with MPI_IN_PLACE.
 * On an intercommunicator, the root's group contributes nothing to MPI_Gather(v). */
uint64_t payload_gather(word sbuf, int64_t scount, word stype, int64_t rcount, word rtype,
			int root);
uint64_t payload_gatherv(word sbuf, int64_t scount, word stype, struct counts rcounts, word rtype,
			 int root, word comm);
uint64_t payload_allgather(word sbuf, int64_t scount, word stype, int64_t rcount, word rtype);
uint64_t payload_allgatherv(word sbuf, int64_t scount, word stype, struct counts rcounts,
			    word rtype, word comm);

/* Each of the two scatter functions returns the total for all destinations on the root, and 0 on
 * the other ranks. */
uint64_t payload_scatter(int64_t count, word type, int root, word comm);
uint64_t payload_scatterv(struct counts counts, word type, int root, word comm);

/* Each of the three all-to-all functions returns the total for all destinations, also with
 * MPI_IN_PLACE. */
uint64_t payload_alltoall(word sbuf, int64_t scount, word stype, int64_t rcount, word rtype,
			  word comm);
uint64_t payload_alltoallv(word sbuf, struct counts scounts, word stype, struct counts rcounts,
			   word rtype, word comm);
uint64_t payload_alltoallw(word sbuf, struct counts scounts, word stypes, struct counts rcounts,
			   word rtypes, word comm);

/* Each of the two reduce-scatter functions returns the size of the whole vector that is reduced. */
uint64_t payload_reduce_scatter(struct counts counts, word type, word comm);
uint64_t payload_reduce_scatter_block(int64_t count, word type, word comm);

/* Each of the three functions for neighbourhood collectives returns the total for the rank's
 * neighbours in the topology of COMM, except MPI_PROC_NULL. In a distributed graph with more than
 * 128 sources or destinations, MPI_PROC_NULL counts too. The functions are defined in
 * neighbours.c. */
uint64_t payload_neighbours(int64_t count, word type, word comm);
uint64_t payload_neighboursv(struct counts counts, word type, word comm);
uint64_t payload_neighboursw(struct counts counts, word types, word comm);
