/* Hands more than 4 GiB to single calls, on one rank, without touching that much memory. */
#include <mpi.h>
#include <stddef.h>
#include <sys/mman.h>

#define GIB (1L << 30)

int main(int argc, char **argv)
{
	void *buffer = mmap(NULL, 6 * GIB, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	MPI_Datatype five_gib;

	MPI_Init(&argc, &argv);
	MPI_Type_contiguous(5 * GIB / 8, MPI_DOUBLE, &five_gib);
	MPI_Type_commit(&five_gib);
	MPI_Bcast(buffer, 1, five_gib, 0, MPI_COMM_SELF);
	MPI_Allreduce(MPI_IN_PLACE, buffer, 6 * GIB / 8, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
#if MPI_VERSION >= 4
	MPI_Bcast_c(buffer, 4 * GIB + 3, MPI_CHAR, 0, MPI_COMM_SELF);
#endif
	MPI_Type_free(&five_gib);
	return MPI_Finalize();
}
