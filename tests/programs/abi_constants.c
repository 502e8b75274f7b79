/* Succeeds if the interposer's constants are those of the mpi.h that this is compiled with. */
#include <mpi.h>
#include <string.h>

#include "interposer/loading/abi.h"

#define VALUES(...) ((struct abi_handle_values){__VA_ARGS__})

int main(void)
{
#if defined(MPI_ABI_VERSION) && MPI_ABI_VERSION > 0
	struct abi_constants ours = ABI_STANDARD;
#define IS_RIGHT(name, symbol, ...) ((word)(name) == VALUES(__VA_ARGS__).standard),
#elif defined(OPEN_MPI)
	struct abi_constants ours = ABI_OPEN_MPI;
#define IS_RIGHT(name, symbol, ...) ((void *)(name) == (void *)&(symbol)),
#else
	struct abi_constants ours = ABI_MPICH;
#define IS_RIGHT(name, symbol, ...) ((word)(name) == VALUES(__VA_ARGS__).mpich),
#endif
	bool handles_are_right[] = {ABI_COMM_WORLD(IS_RIGHT) ABI_COMM_SELF(IS_RIGHT) ABI_COMM_NULL(
		IS_RIGHT) ABI_REQUEST_NULL(IS_RIGHT) ABI_COMMON_TYPES(IS_RIGHT)};

	_Static_assert(MPI_ANY_TAG < 0, "a wildcard is told by its sign");
	if (memchr(handles_are_right, false, sizeof(handles_are_right)) ||
	    ours.status_ignore != (word)MPI_STATUSES_IGNORE)
		return 1;
	return !(ours.handle_bytes == sizeof(MPI_Datatype) && ours.in_place == (word)MPI_IN_PLACE &&
		 ours.any_source == MPI_ANY_SOURCE && ours.proc_null == MPI_PROC_NULL &&
		 ours.root == MPI_ROOT && ours.cart == MPI_CART && ours.graph == MPI_GRAPH &&
		 ours.dist_graph == MPI_DIST_GRAPH && MPI_SUCCESS == 0 &&
		 ours.status_ignore == (word)MPI_STATUS_IGNORE &&
		 ours.status_bytes == sizeof(MPI_Status) &&
		 ours.status_source_offset == offsetof(MPI_Status, MPI_SOURCE) &&
		 ours.status_source_offset + sizeof(int) == offsetof(MPI_Status, MPI_TAG) &&
		 MPI_THREAD_MULTIPLE >= (int)ABI_MIN_THREAD_MULTIPLE && MPI_UNDEFINED < 0 &&
		 sizeof(MPI_Count) == sizeof(int64_t) &&
		 MPI_MAX_LIBRARY_VERSION_STRING <= ABI_MAX_VERSION_BYTES);
}
