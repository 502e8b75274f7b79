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

struct abi {
	struct abi_constants constants;
	word comm_world;
	int (*comm_rank)(word comm, int *rank);
	int (*comm_size)(word comm, int *size);
	int (*comm_remote_size)(word comm, int *size);
	int (*comm_test_inter)(word comm, int *is_inter);
	int (*type_size)(word type, int64_t *size_bytes);
	int (*library_version)(char *text, int *length);
};

extern INTERNAL struct abi abi;

/* Fills in abi for the MPI that INIT_FUNCTION has just started. Returns false for a serial stub
 * and for an MPI that we do not know; neither may be asked anything. */
bool abi_detect(const void *init_function);

/* Copies as much of the library's description of itself as fits. */
void abi_describe(char *text, size_t size);
