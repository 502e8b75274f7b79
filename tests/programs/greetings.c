/* The traffic of NCSA's mpiP example: every other rank sends rank 0 a greeting of 26 bytes, then an
 * int is broadcast and a double is reduced. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	char text[26];
	double share = 0;
	double total = 0;
	int factor = 0;
	int rank;
	int size;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	if (rank > 0) {
		snprintf(text, sizeof(text), "hello from rank %d", rank % 1000);
		MPI_Send(text, sizeof(text), MPI_CHAR, 0, 0, MPI_COMM_WORLD);
	}
	for (int from = 1; rank == 0 && from < size; from++) {
		MPI_Recv(text, sizeof(text), MPI_CHAR, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
		puts(text);
		factor++;
	}
	MPI_Bcast(&factor, 1, MPI_INT, 0, MPI_COMM_WORLD);
	share = factor * rank;
	MPI_Reduce(&share, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
	if (rank == 0)
		printf("total %g\n", total);
	MPI_Finalize();
	return 0;
}
