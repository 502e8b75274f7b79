/* Between barriers, rank r works r + 1 units of 100 ms, five times over. The work is sleep, so that
 * its length does not depend on how many cores there are. */
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	int rank;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	for (int round = 0; round < 5; round++) {
		usleep((rank + 1) * 100000);
		MPI_Barrier(MPI_COMM_WORLD);
	}
	MPI_Finalize();
	return 0;
}
