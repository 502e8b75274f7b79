/* What differs between the binary interfaces (ABIs) of Open MPI, the MPICH family and the MPI 5
 * standard ABI, and the few functions that the interposer (this preloaded library) calls in an MPI.
 *
 * One build of the interposer serves all three, so it includes no mpi.h. When MPI has started,
 * abi_detect() recognises the library, and fills in the global `abi`. The tests check the values
 * here against each mpi.h. util/base.h explains HOT, INTERNAL and `word`. */
#pragma once

#include "interposer/util/base.h"

/* The constants of one ABI. Most are named after those of mpi.h: in_place is MPI_IN_PLACE. */
struct abi_constants {
	size_t handle_bytes; /* the size of a handle, such as an MPI_Comm */
	word in_place;
	int any_source;
	int proc_null;
	int root;
	int cart, graph, dist_graph; /* the kinds of topology that MPI_Topo_test returns */
	word status_ignore;
	/* The size of an MPI_Status, and the offset of its MPI_SOURCE, which MPI_TAG follows. */
	size_t status_bytes, status_source_offset;
};

/* The constants of each of the three ABIs. */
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

/* The value of a predefined handle in MPICH and in the standard ABI. In Open MPI, the handle is the
 * address of a symbol instead. */
struct abi_handle_values {
	word mpich, standard;
};

/* The predefined handles, as X macros. The arguments are the handle's name in mpi.h, Open MPI's
 * symbol for it, and the initialisers of a struct abi_handle_values. */
#define ABI_COMM_WORLD(X)                                                                          \
	X(MPI_COMM_WORLD, ompi_mpi_comm_world, .mpich = 0x44000000, .standard = 0x101)
#define ABI_COMM_SELF(X)                                                                           \
	X(MPI_COMM_SELF, ompi_mpi_comm_self, .mpich = 0x44000001, .standard = 0x102)
#define ABI_COMM_NULL(X)                                                                           \
	X(MPI_COMM_NULL, ompi_mpi_comm_null, .mpich = 0x04000000, .standard = 0x100)
#define ABI_REQUEST_NULL(X)                                                                        \
	X(MPI_REQUEST_NULL, ompi_request_null, .mpich = 0x2c000000, .standard = 0x180)

/* The handles of the predefined datatypes that most calls use, as an X macro like
 * ABI_COMM_WORLD. */
#define ABI_COMMON_TYPES(X)                                                                        \
	X(MPI_DOUBLE, ompi_mpi_double, .mpich = 0x4c00080b, .standard = 0x214)                     \
	X(MPI_INT, ompi_mpi_int, .mpich = 0x4c000405, .standard = 0x209)                           \
	X(MPI_BYTE, ompi_mpi_byte, .mpich = 0x4c00010d, .standard = 0x247)                         \
	X(MPI_CHAR, ompi_mpi_char, .mpich = 0x4c000101, .standard = 0x243)                         \
	X(MPI_FLOAT, ompi_mpi_float, .mpich = 0x4c00040a, .standard = 0x210)                       \
	X(MPI_LONG, ompi_mpi_long, .mpich = 0x4c000807, .standard = 0x20a)                         \
	X(MPI_LONG_LONG_INT, ompi_mpi_long_long_int, .mpich = 0x4c000809, .standard = 0x20b)

/* The MPI functions that the interposer calls, as an X macro of the name after "PMPI_" and the
 * parameters. None of them communicates, and none is wrapped. */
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
	ABI_MIN_THREAD_MULTIPLE = 3,  /* no ABI has a lower value of MPI_THREAD_MULTIPLE */
	ABI_MAX_VERSION_BYTES = 8192, /* the largest MPI_MAX_LIBRARY_VERSION_STRING */
};

/* What is known of the MPI that is being recorded. */
struct abi {
	struct abi_constants constants;
	word handle_mask; /* clears the junk above a handle that was passed as a word */
	word comm_world, comm_self, comm_null, request_null;
	/* A request whose bits under the mask equal completed_request is one of the built-in
	 * handles that MPI returns for an operation that has completed at once. */
	word completed_request, completed_request_mask;
	/* The handle of the session with which MPI was started, or 0 if it was with MPI_Init. */
	word session;
	/* NULL if MPI was started with MPI_Init. */
	int (*Group_from_session_pset)(word session, const char *name, word *group);
	bool is_serialized; /* only one thread at a time may call MPI */
	/* A Finalize has been entered, so MPI_COMM_WORLD or the session may be gone even though
	 * something else holds MPI open. */
	bool has_finalized;
#define ABI_MEMBER(name, ...) int (*name)(__VA_ARGS__);
	/* A pointer to each function, such as abi.Comm_rank. */
	ABI_QUERIES(ABI_MEMBER)
	/* A direct-mapped cache of the common types' sizes; of two types on one slot, the first is
	 * kept, and an empty slot has the handle 0. No other size may be cached, because MPI gives
	 * a freed type's handle to the next new type. */
	struct abi_type {
		word handle;
		int64_t size_bytes;
	} types[1 << ABI_TYPE_SLOT_BITS];
};

/* The MPI that is being recorded. It is valid once abi_detect() has succeeded. */
extern INTERNAL struct abi abi;

/* Returns the cache slot in which the datatype HANDLE would be. The slot may hold another type. */
HOT struct abi_type *abi_type_slot(word handle)
{
	return &abi.types[hash_slot_32(handle, ABI_TYPE_SLOT_BITS)];
}

/* Returns element INDEX of the array of handles at the address HANDLES. The result has no junk in
 * its upper half, so it needs no abi.handle_mask. */
HOT word abi_handle_at(word handles, int index)
{
	if (abi.constants.handle_bytes == sizeof(uint32_t))
		return ((const uint32_t *)handles)[index];
	return ((const word *)handles)[index];
}

/* Returns whether the handle REQUEST alone shows that there is nothing to wait for: it is null, or
 * a built-in request that has completed. */
HOT bool abi_request_is_complete(word request)
{
	return request == abi.request_null ||
	       (request & abi.completed_request_mask) == abi.completed_request;
}

/* Calls QUERY, such as abi.Comm_size, on HANDLE. Returns the answer, or 0 if the query writes none.
 * The query's error code is ignored. */
HOT int abi_query(int (*query)(word handle, int *answer), word handle)
{
	int answer = 0;

	query(handle, &answer);
	return answer;
}

/* Adds 1 to COUNTER, and returns its old value. The addition is atomic only if threads may call MPI
 * at once, so COUNTER must be used only within the wrappers of MPI calls. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the addition writes to it */
HOT uint64_t abi_increment(uint64_t *counter)
{
	return abi.is_serialized ? (*counter)++ : __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
}

/* The process's rank in MPI_COMM_WORLD, and the size of that communicator. */
struct membership {
	int rank;
	int size;
};

/* Fills in `abi` and WORLD for the MPI that holds the address LIBRARY, which has just been started.
 * SESSION is the address of the new session's handle, or 0 after MPI_Init. Returns false if the MPI
 * is of no known family, lacks one of ABI_QUERIES or cannot tell the rank; no function in `abi` may
 * then be called. */
bool abi_detect(const void *library, word session, struct membership *world);

/* Sets GROUP, which must be 0 on entry, to a new group of all ranks in MPI_COMM_WORLD. The caller
 * frees it with abi.Group_free(). Returns false if MPI gives no such group, and always once any
 * Finalize has been entered. */
bool abi_world_group(word *group);

/* Returns whether TYPE, which may be junk, is a predefined datatype. Only such a handle is sure to
 * keep its size. The result is false for a few of them, such as MPICH's pairs. */
bool abi_type_is_predefined(word type);

/* Copies as much of MPI_Get_library_version's text as fits the SIZE bytes at TEXT, with a NUL. */
void abi_describe(char *text, size_t size);
