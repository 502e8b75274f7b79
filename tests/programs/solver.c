/* A shared library for uses_solver.c, loads.c and tail_calls.c. */
#include <mpi.h>
#include <stddef.h>

int solver_start(void)
{
	return MPI_Init(NULL, NULL) != MPI_SUCCESS;
}

int solver_stop(void)
{
	return MPI_Finalize() != MPI_SUCCESS;
}

int solver_scan(int *value)
{
	return MPI_Scan(MPI_IN_PLACE, value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

/* Stripping takes this function's name, and leaves that of its neighbour above. */
static __attribute__((noinline)) int private_step(void)
{
	return MPI_Barrier(MPI_COMM_WORLD) != MPI_SUCCESS;
}

int solver_step(void)
{
	int value = 0;

	MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
	return private_step() + value;
}
