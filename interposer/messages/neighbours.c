/* The payload functions of payload.h for neighbourhood collectives. Each adds up what the rank
 * sends to those of its neighbours in the topology that are not MPI_PROC_NULL. */
#include "interposer/messages/payload.h"

enum {
	MAX_EXAMINED_NEIGHBOURS = 128
};

/* What a rank sends to each of its destinations, in the order of the topology. */
struct blocks {
	int64_t count;
	struct counts counts; /* replaces `count` unless its address is 0 */
	word type;
	word types; /* the address of an array that replaces `type`, or 0 */
};

static uint64_t block_bytes(const struct blocks *blocks, int index, int destination)
{
	int64_t count = blocks->counts.address ? count_at(blocks->counts, index) : blocks->count;

	return payload_send(count,
			    blocks->types ? abi_handle_at(blocks->types, index) : blocks->type,
			    destination);
}

static uint64_t over_cart(const struct blocks *blocks, word comm)
{
	int dimensions = abi_query(abi.Cartdim_get, comm);
	uint64_t bytes = 0;

	for (int i = 0; i < dimensions; i++) {
		int below = abi.constants.proc_null;
		int above = abi.constants.proc_null;

		abi.Cart_shift(comm, i, 1, &below, &above);
		bytes += block_bytes(blocks, 2 * i, below) + block_bytes(blocks, 2 * i + 1, above);
	}
	return bytes;
}

/* DESTINATIONS may be NULL if all of them exist. */
static uint64_t over_list(const struct blocks *blocks, int count, const int *destinations)
{
	uint64_t bytes = 0;

	for (int i = 0; i < count; i++)
		bytes += block_bytes(blocks, i, destinations ? destinations[i] : 0);
	return bytes;
}

static uint64_t over_graph(const struct blocks *blocks, word comm)
{
	int count = 0;

	abi.Graph_neighbors_count(comm, abi_query(abi.Comm_rank, comm), &count);
	return over_list(blocks, count, NULL);
}

/* MPICH allows MPI_PROC_NULL in such a graph, which stencil codes use at their edges. */
static uint64_t over_dist_graph(const struct blocks *blocks, word comm)
{
	int destinations[MAX_EXAMINED_NEIGHBOURS];
	int unused[MAX_EXAMINED_NEIGHBOURS];
	int in_count = 0;
	int out_count = 0;
	bool is_examined;

	abi.Dist_graph_neighbors_count(comm, &in_count, &out_count, unused);
	is_examined = in_count <= MAX_EXAMINED_NEIGHBOURS && out_count <= MAX_EXAMINED_NEIGHBOURS &&
		      abi.Dist_graph_neighbors(comm, in_count, unused, unused, out_count,
					       destinations, unused) == 0;
	return over_list(blocks, out_count, is_examined ? destinations : NULL);
}

static uint64_t over_topology(const struct blocks *blocks, word comm)
{
	int kind = abi_query(abi.Topo_test, comm);

	if (kind == abi.constants.cart)
		return over_cart(blocks, comm);
	if (kind == abi.constants.graph)
		return over_graph(blocks, comm);
	return kind == abi.constants.dist_graph ? over_dist_graph(blocks, comm) : 0;
}

uint64_t payload_neighbours(int64_t count, word type, word comm)
{
	return over_topology(&(struct blocks){.count = count, .type = type}, comm);
}

uint64_t payload_neighboursv(struct counts counts, word type, word comm)
{
	return over_topology(&(struct blocks){.counts = counts, .type = type}, comm);
}

uint64_t payload_neighboursw(struct counts counts, word types, word comm)
{
	return over_topology(&(struct blocks){.counts = counts, .types = types}, comm);
}
