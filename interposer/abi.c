#include "interposer/abi.h"

#include <stdio.h>

#include "interposer/lookup.h"

struct abi abi;

static void note_type(word handle)
{
	struct abi_type *slot = abi_type_slot(handle);

	if (handle && !slot->handle && abi.type_size(handle, &slot->size_bytes) == 0)
		slot->handle = handle;
}

static void choose_open_mpi(const void *mpi, void *world)
{
	abi.constants = ABI_OPEN_MPI;
	abi.comm_world = (word)world;
#define NOTE(name, symbol, handle) note_type((word)lookup_symbol(#symbol, mpi));
	ABI_COMMON_TYPES(NOTE)
#undef NOTE
}

static void choose_mpich(void)
{
	abi.constants = ABI_MPICH;
	abi.comm_world = ABI_MPICH_COMM_WORLD;
#define NOTE(name, symbol, handle) note_type(handle);
	ABI_COMMON_TYPES(NOTE)
#undef NOTE
}

static bool choose_constants(const void *mpi)
{
	void *open_mpi_world = lookup_symbol("ompi_mpi_comm_world", mpi);
	bool is_mpich = lookup_symbol("MPIR_Dup_fn", mpi) != NULL;

	/* A library built for the MPI 5 standard ABI keeps its maker's markers, but not its
	 * constants. */
	if (lookup_symbol("MPI_Abi_get_version", mpi) && !lookup_symbol("PMPI_Status_c2f", mpi))
		return false;
	/* It is neither; or both are loaded, and a handle could be either's. */
	if ((open_mpi_world != NULL) == is_mpich)
		return false;
	if (is_mpich)
		choose_mpich();
	else
		choose_open_mpi(mpi, open_mpi_world);
	abi.handle_mask = abi.constants.handle_bytes == sizeof(uint32_t) ? UINT32_MAX : UINTPTR_MAX;
	return true;
}

bool abi_detect(const void *init_function)
{
	int (*initialized)(int *) = lookup_symbol("PMPI_Initialized", init_function);
	int started = 0;

	/* A stub may stand in front of a real MPI that nobody started. */
	if (!initialized || initialized(&started) != 0 || !started)
		return false;
	abi.comm_rank = lookup_symbol("PMPI_Comm_rank", init_function);
	abi.comm_size = lookup_symbol("PMPI_Comm_size", init_function);
	abi.comm_remote_size = lookup_symbol("PMPI_Comm_remote_size", init_function);
	abi.comm_test_inter = lookup_symbol("PMPI_Comm_test_inter", init_function);
	abi.type_size = lookup_symbol("PMPI_Type_size_x", init_function);
	abi.library_version = lookup_symbol("PMPI_Get_library_version", init_function);
	return abi.comm_rank && abi.comm_size && abi.comm_remote_size && abi.comm_test_inter &&
	       abi.type_size && abi.library_version && choose_constants(init_function);
}

void abi_describe(char *text, size_t size)
{
	char version[ABI_MAX_VERSION_BYTES] = "";
	int length;

	abi.library_version(version, &length);
	snprintf(text, size, "%.*s", (int)size - 1, version);
}
