/* What differs between the MPIs, and the few questions that we ask of one. */
#pragma once

#include "interposer/util/base.h"

struct abi_constants {
	size_t handle_bytes;
	word in_place;
	int any_source;
	int proc_null;
	int root;
	int cart, graph, dist_graph; /* the kinds of topology */
	word status_ignore;
	size_t status_bytes, status_source_offset; /* the tag follows the source */
};

/* clang-format off */
#define ABI_OPEN_MPI ((struct abi_constants){ \
	.handle_bytes = 8, .in_place = 1, \
	.any_source = -1, .proc_null = -2, .root = -4, \
	.cart = 1, .graph = 2, .dist_graph = 3, \
	.status_ignore = 0, .status_bytes = 24, .status_source_offset = 0})

#define ABI_MPICH ((struct abi_constants){ \
	.handle_bytes = 4, .in_place = -1, \
	.any_source = -2, .proc_null = -1, .root = -3, \
	.cart = 2, .graph = 1, .dist_graph = 3, \
	.status_ignore = 1, .status_bytes = 20, .status_source_offset = 8})

#define ABI_STANDARD ((struct abi_constants){ \
	.handle_bytes = 8, .in_place = 1, \
	.any_source = -1, .proc_null = -3, .root = -4, \
	.cart = 211, .graph = 212, .dist_graph = 213, \
	.status_ignore = 0, .status_bytes = 32, .status_source_offset = 0})
/* clang-format on */

struct abi_handle_values {
	word mpich, standard;
};

/* Handles: the name, Open MPI's symbol, MPICH's value, and the standard ABI's. */
#define ABI_COMM_WORLD(X)                                                                          \
	X(MPI_COMM_WORLD, ompi_mpi_comm_world, .mpich = 0x44000000, .standard = 0x101)
#define ABI_COMM_SELF(X)                                                                           \
	X(MPI_COMM_SELF, ompi_mpi_comm_self, .mpich = 0x44000001, .standard = 0x102)
#define ABI_COMM_NULL(X)                                                                           \
	X(MPI_COMM_NULL, ompi_mpi_comm_null, .mpich = 0x04000000, .standard = 0x100)
#define ABI_REQUEST_NULL(X)                                                                        \
	X(MPI_REQUEST_NULL, ompi_request_null, .mpich = 0x2c000000, .standard = 0x180)

/* The predefined types that most calls use. */
#define ABI_COMMON_TYPES(X)                                                                        \
	X(MPI_DOUBLE, ompi_mpi_double, .mpich = 0x4c00080b, .standard = 0x214)                     \
	X(MPI_INT, ompi_mpi_int, .mpich = 0x4c000405, .standard = 0x209)                           \
	X(MPI_BYTE, ompi_mpi_byte, .mpich = 0x4c00010d, .standard = 0x247)                         \
	X(MPI_CHAR, ompi_mpi_char, .mpich = 0x4c000101, .standard = 0x243)                         \
	X(MPI_FLOAT, ompi_mpi_float, .mpich = 0x4c00040a, .standard = 0x210)                       \
	X(MPI_LONG, ompi_mpi_long, .mpich = 0x4c000807, .standard = 0x20a)                         \
	X(MPI_LONG_LONG_INT, ompi_mpi_long_long_int, .mpich = 0x4c000809, .standard = 0x20b)

/* The functions that we call, all of them local and none wrapped: the name after "PMPI_", and the
 * parameters. */
#define ABI_QUERIES(X)                                                                             \
	X(Initialized, int *flag)                                                                  \
	X(Query_thread, int *level)                                                                \
	X(Get_library_version, char *text, int *length)                                            \
	X(Comm_rank, word comm, int *rank)                                                         \
	X(Comm_size, word comm, int *size)                                                         \
	X(Comm_remote_size, word comm, int *size)                                                  \
	X(Comm_test_inter, word comm, int *is_inter)                                               \
	X(Comm_group, word comm, word *group)                                                      \
	X(Comm_remote_group, word comm, word *group)                                               \
	X(Group_translate_ranks, word group, int count, const int *ranks, word other, int *others) \
	X(Type_size_x, word type, int64_t *size_bytes)                                             \
	X(Test_cancelled, word status, int *flag)                                                  \
	X(Topo_test, word comm, int *kind)                                                         \
	X(Cartdim_get, word comm, int *dimensions)                                                 \
	X(Cart_shift, word comm, int dimension, int step, int *below, int *above)                  \
	X(Graph_neighbors_count, word comm, int rank, int *count)                                  \
	X(Dist_graph_neighbors_count, word comm, int *in_count, int *out_count, int *is_weighted)  \
	X(Dist_graph_neighbors, word comm, int in_count, int *sources, int *in_weights,            \
	  int out_count, int *destinations, int *out_weights)                                      \
	X(Group_rank, word group, int *rank)                                                       \
	X(Group_size, word group, int *size)                                                       \
	X(Group_free, word *group)

enum {
	ABI_TYPE_SLOT_BITS = 6,
	ABI_MIN_THREAD_MULTIPLE = 3,
	ABI_MAX_VERSION_BYTES = 8192, /* the largest MPI_MAX_LIBRARY_VERSION_STRING */
};

struct abi {
	struct abi_constants constants;
	word handle_mask;
	word comm_world, comm_self, comm_null, request_null;
	/* The handles that stand for every request that was over at once. */
	word completed_request, completed_request_mask;
	/* What MPI was started with: the handle of a session, or 0 for the world model. */
	word session;
	int (*Group_from_session_pset)(word session, const char *name, word *group);
	bool is_serialized; /* at a time */
	bool has_finalized; /* that has been ended, while something else holds MPI open */
#define ABI_MEMBER(name, ...) int (*name)(__VA_ARGS__);
	ABI_QUERIES(ABI_MEMBER)
	/* The sizes of the common types, unless two fell on one slot. No other size may be kept:
	 * MPI gives a freed type's handle to the next new type. */
	struct abi_type {
		word handle;
		int64_t size_bytes;
	} types[1 << ABI_TYPE_SLOT_BITS];
};

extern INTERNAL struct abi abi;

HOT struct abi_type *abi_type_slot(word handle)
{
	return &abi.types[hash_slot_32(handle, ABI_TYPE_SLOT_BITS)];
}

/* An element of the array of handles at the address HANDLES. */
HOT word abi_handle_at(word handles, int index)
{
	if (abi.constants.handle_bytes == sizeof(uint32_t))
		return ((const uint32_t *)handles)[index];
	return ((const word *)handles)[index];
}

HOT bool abi_request_is_complete(word request)
{
	return request == abi.request_null ||
	       (request & abi.completed_request_mask) == abi.completed_request;
}

HOT int abi_query(int (*query)(word handle, int *answer), word handle)
{
	int answer = 0;

	query(handle, &answer);
	return answer;
}

/* Adds 1 to a COUNTER that calls to MPI share, and returns what it was. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the addition writes to it */
HOT uint64_t abi_increment(uint64_t *counter)
{
	return abi.is_serialized ? (*counter)++ : __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
}

struct membership {
	int rank;
	int size;
};

/* Fills in abi for LIBRARY, which has just started the world model or, unless SESSION is 0, the
 * session whose handle lies there. Returns false for an MPI that we do not know, which may not be
 * asked anything. */
bool abi_detect(const void *library, word session, struct membership *world);

/* Sets GROUP, which must be 0, to all the ranks of the run. The caller frees it. */
bool abi_world_group(word *group);

/* Copies as much of the library's description of itself as fits. */
void abi_describe(char *text, size_t size);
