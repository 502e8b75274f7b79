/* amdahl WHO SERIAL PARALLEL: a program whose time follows Amdahl's law. It takes SERIAL seconds
 * that do not shrink, and PARALLEL seconds that the ranks share. WHO does the serial part: "root"
 * or "all". Work is sleep, so that more ranks than cores will do.
 *
 * Three things that are not on its command line change its time. With the variable STEPS it takes
 * so many steps, and not five. With PIECE_BYTES, rank 0 first reads the file "input" in such
 * pieces. And a node that has the file /dev/shm/slowness works so many times as long. */
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void read_input(size_t piece_bytes)
{
	char *piece = malloc(piece_bytes);
	int fd = open("input", O_RDONLY);

	while (read(fd, piece, piece_bytes) > 0)
		;
	close(fd);
	free(piece);
}

static double slowness(void)
{
	FILE *file = fopen("/dev/shm/slowness", "r");
	char text[32] = "1";

	if (file && (!fgets(text, sizeof(text), file) || fclose(file)))
		abort();
	return strtod(text, NULL);
}

int main(int argc, char **argv)
{
	const char *piece_bytes = getenv("PIECE_BYTES");
	long steps = strtol(getenv("STEPS") ?: "5", NULL, 10);
	double step_us = slowness() * 1e6 / 5;
	int rank, size, sum;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	if (rank == 0 && piece_bytes)
		read_input(strtoul(piece_bytes, NULL, 10));
	for (long step = 0; step < steps; step++) {
		if (rank == 0 || strcmp(argv[1], "all") == 0)
			usleep((unsigned)(step_us * strtod(argv[2], NULL)));
		MPI_Barrier(MPI_COMM_WORLD);
		usleep((unsigned)(step_us * strtod(argv[3], NULL) / size));
		MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
	}
	MPI_Finalize();
	return 0;
}
