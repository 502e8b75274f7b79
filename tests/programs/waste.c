/* waste PATTERN MILLISECONDS: N ranks waste a known share of their time. Work is sleep, in units of
 * that length.
 *
 *   even     each rank works one unit
 *   uneven   rank r works r + 1 units: N(N - 1)/2 are lost to imbalance, in MPI_Barrier
 *   turns    each works one unit while the others wait: N(N - 1) are lost in MPI_Allreduce,
 *            and lower the communication efficiency */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	unsigned unit_us = (unsigned)strtoul(argv[2], NULL, 10) * 1000;
	int rank;
	int size;
	int sum;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	if (strcmp(argv[1], "turns") == 0) {
		for (int turn = 0; turn < size; turn++) {
			usleep(turn == rank ? unit_us : 0);
			MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
		}
	} else {
		usleep(strcmp(argv[1], "uneven") == 0 ? (rank + 1) * unit_us : unit_us);
		MPI_Barrier(MPI_COMM_WORLD);
	}
	MPI_Finalize();
	return 0;
}
