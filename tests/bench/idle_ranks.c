/* idle_ranks SECONDS makes ten calls a second, which show progress. It sleeps in between, so that a
 * small machine can hold many ranks. Rank 0 creates the file "ready" once all have started. */
#include <fcntl.h>
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	int rank;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	if (rank == 0)
		close(creat("ready", 0644));
	for (long left = 10 * strtol(argv[1], NULL, 10); left > 0; left--) {
		MPI_Barrier(MPI_COMM_SELF);
		usleep(100000);
	}
	return MPI_Finalize();
}
