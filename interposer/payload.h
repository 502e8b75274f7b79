/* The bytes that a rank hands to a call: docs/report.md has the rules.
 *
 * MPI lets an argument that it ignores hold anything, and asking for the size of a junk type aborts
 * the job. So each function here reads only the arguments that are significant on this rank, and
 * may be called only after the call has succeeded. */
#pragma once

#include "interposer/abi.h"

HOT uint64_t payload_type_bytes(word type)
{
	const struct abi_type *common = abi_type_slot(type);
	int64_t size_bytes = 0;

	if (likely(common->handle == (type & abi.handle_mask)))
		return (uint64_t)common->size_bytes;
	abi.type_size(type, &size_bytes);
	return size_bytes > 0 ? (uint64_t)size_bytes : 0;
}

HOT uint64_t payload_items(word count, word type)
{
	return (int)count > 0 ? (uint64_t)(int)count * payload_type_bytes(type) : 0;
}

HOT uint64_t payload_send(word count, word type, word dest)
{
	return (int)dest == abi.constants.proc_null ? 0 : payload_items(count, type);
}

/* On an intercommunicator, the root's idle neighbours pass MPI_PROC_NULL as the root. */
HOT uint64_t payload_rooted(word count, word type, word root)
{
	return payload_send(count, type, root);
}

uint64_t payload_gather(word sbuf, word scount, word stype, word rcount, word rtype, word root);
uint64_t payload_gatherv(word sbuf, word scount, word stype, word rcounts, word rtype, word root,
			 word comm);
uint64_t payload_allgather(word sbuf, word scount, word stype, word rcount, word rtype);
uint64_t payload_allgatherv(word sbuf, word scount, word stype, word rcounts, word rtype,
			    word comm);
uint64_t payload_scatter(word count, word type, word root, word comm);
uint64_t payload_scatterv(word counts, word type, word root, word comm);
uint64_t payload_alltoall(word sbuf, word scount, word stype, word rcount, word rtype, word comm);
uint64_t payload_alltoallv(word sbuf, word scounts, word stype, word rcounts, word rtype,
			   word comm);
uint64_t payload_alltoallw(word sbuf, word scounts, word stypes, word rcounts, word rtypes,
			   word comm);
uint64_t payload_reduce_scatter(word counts, word type, word comm);
uint64_t payload_reduce_scatter_block(word count, word type, word comm);
