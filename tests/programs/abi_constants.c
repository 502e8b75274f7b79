/* Succeeds if the interposer's constants are those of the mpi.h that this is compiled with. */
#include <mpi.h>
#include <string.h>

#include "interposer/abi.h"

int main(void)
{
#ifdef OPEN_MPI
	struct abi_constants ours = ABI_OPEN_MPI;
	bool world_is_right = (void *)MPI_COMM_WORLD == (void *)&ompi_mpi_comm_world;
#define IS_RIGHT(name, symbol, handle) ((void *)(name) == (void *)&(symbol)),
#else
	struct abi_constants ours = ABI_MPICH;
	bool world_is_right = MPI_COMM_WORLD == ABI_MPICH_COMM_WORLD;
#define IS_RIGHT(name, symbol, handle) ((name) == (handle)),
#endif
	bool types_are_right[] = {ABI_COMMON_TYPES(IS_RIGHT)};

	if (memchr(types_are_right, false, sizeof(types_are_right)))
		return 1;
	return !(world_is_right && ours.handle_bytes == sizeof(MPI_Datatype) &&
		 ours.in_place == (word)MPI_IN_PLACE && ours.proc_null == MPI_PROC_NULL &&
		 ours.root == MPI_ROOT && MPI_SUCCESS == 0 &&
		 sizeof(MPI_Count) == sizeof(int64_t) &&
		 MPI_MAX_LIBRARY_VERSION_STRING <= ABI_MAX_VERSION_BYTES);
}
