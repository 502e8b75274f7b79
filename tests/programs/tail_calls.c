/* With solver.c: reaches MPI only by calls that an optimising compiler turns into jumps. */
#include <mpi.h>

#define APART __attribute__((noinline))

int solver_scan(int *value);

static int value;

APART int add_up(void)
{
	return MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

APART int add_one_up(void)
{
	value++;
	return add_up();
}

APART int synchronise_alone(void)
{
	return MPI_Barrier(MPI_COMM_SELF);
}

APART int either(int which)
{
	if (which)
		return MPI_Barrier(MPI_COMM_WORLD);
	return synchronise_alone();
}

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	add_up();
	add_one_up();
	solver_scan(&value);
	either(argc);
	MPI_Finalize();
	return 0;
}
