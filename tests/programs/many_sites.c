/* Broadcasts 4 bytes from each of 4,096 addresses on one line, twice: more than a rank file holds.
 */
#include <mpi.h>

#define TIMES_4(code) (code, code, code, code)
#define TIMES_64(code) TIMES_4(TIMES_4(TIMES_4(code)))

static int value;

/* NOLINTNEXTLINE(readability-function-size) */
static void broadcast(void)
{
	TIMES_64(TIMES_64(MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_SELF)));
}

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	broadcast();
	broadcast();
	MPI_Barrier(MPI_COMM_SELF);
	MPI_Finalize();
	return 0;
}
