/* What differs between the MPIs, and the few questions that we ask of one. */
#pragma once

#include <stddef.h>

#include "interposer/base.h"

struct abi_constants {
	size_t handle_bytes;
	word in_place;
	int proc_null;
	int root;
};

#define ABI_OPEN_MPI                                                                               \
	((struct abi_constants){.handle_bytes = 8, .in_place = 1, .proc_null = -2, .root = -4})
#define ABI_MPICH                                                                                  \
	((struct abi_constants){.handle_bytes = 4, .in_place = -1, .proc_null = -1, .root = -3})
#define ABI_MPICH_COMM_WORLD 0x44000000

/* The predefined types that most calls use: the name, Open MPI's symbol, and MPICH's handle. */
#define ABI_COMMON_TYPES(X)                                                                        \
	X(MPI_DOUBLE, ompi_mpi_double, 0x4c00080b)                                                 \
	X(MPI_INT, ompi_mpi_int, 0x4c000405)                                                       \
	X(MPI_BYTE, ompi_mpi_byte, 0x4c00010d)                                                     \
	X(MPI_CHAR, ompi_mpi_char, 0x4c000101)                                                     \
	X(MPI_FLOAT, ompi_mpi_float, 0x4c00040a)                                                   \
	X(MPI_LONG, ompi_mpi_long, 0x4c000807)                                                     \
	X(MPI_LONG_LONG_INT, ompi_mpi_long_long_int, 0x4c000809)

enum {
	ABI_TYPE_SLOT_BITS = 6,
	ABI_MAX_VERSION_BYTES = 8192, /* the largest MPI_MAX_LIBRARY_VERSION_STRING */
};

struct abi {
	struct abi_constants constants;
	word comm_world;
	int (*comm_rank)(word comm, int *rank);
	int (*comm_size)(word comm, int *size);
	int (*comm_remote_size)(word comm, int *size);
	int (*comm_test_inter)(word comm, int *is_inter);
	int (*type_size)(word type, int64_t *size_bytes);
	int (*library_version)(char *text, int *length);
	/* The sizes of the common types, unless two fell on one slot. No other size may be kept:
	 * MPI gives a freed type's handle to the next new type. */
	struct abi_type {
		word handle;
		int64_t size_bytes;
	} types[1 << ABI_TYPE_SLOT_BITS];
	word handle_mask;
};

extern INTERNAL struct abi abi;

HOT struct abi_type *abi_type_slot(word handle)
{
	return &abi.types[(uint32_t)handle * UINT32_C(0x9e3779b1) >> (32 - ABI_TYPE_SLOT_BITS)];
}

/* Fills in abi for the MPI that INIT_FUNCTION has just started. Returns false for a serial stub
 * and for an MPI that we do not know; neither may be asked anything. */
bool abi_detect(const void *init_function);

/* Copies as much of the library's description of itself as fits. */
void abi_describe(char *text, size_t size);
