/* Calls MPI from a library, and from one line that the compiler copies to three addresses. */
#include <mpi.h>

int solver_step(void);

static inline __attribute__((always_inline)) void add_up(int count)
{
	double values[3] = {0};

	MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	add_up(1);
	solver_step();
	add_up(2);
	solver_step();
	add_up(3);
	MPI_Finalize();
	return 0;
}
