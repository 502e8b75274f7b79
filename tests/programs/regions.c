/* regions MODE: marks phases with MPI_Pcontrol. "setup" has 2 broadcasts of 8 bytes. "solve" is
 * entered 5 times; each time, rank R works (R + 1) * 40 ms, and then has one sum in the inner
 * region "sum".
 *
 * MODE is plain; killed, with which the last rank dies in "solve"; many, which adds 100 regions;
 * or wild, which adds calls whose second argument is no text. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	double value = 0, sum;
	char name[16];
	int rank;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Pcontrol(1, "setup");
	for (int i = 0; i < 2; i++)
		MPI_Bcast(&value, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
	MPI_Pcontrol(-1, "setup");
	for (int i = 0; i < 5; i++) {
		MPI_Pcontrol(1, "solve");
		usleep((rank + 1) * 40000);
		MPI_Pcontrol(1, "sum");
		MPI_Allreduce(&value, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
		MPI_Pcontrol(-1, "sum");
		if (i == 4 && strcmp(argv[1], "killed") == 0 && usleep(300000) == 0)
			raise(SIGKILL);
		MPI_Pcontrol(-1, "solve");
	}
	for (int i = 0; i < 100 && strcmp(argv[1], "many") == 0; i++) {
		snprintf(name, sizeof(name), "<b>%d", i);
		MPI_Pcontrol(1, name);
	}
	if (strcmp(argv[1], "wild") == 0) {
		MPI_Pcontrol(1, (char *)1);
		MPI_Pcontrol(-1, mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
		MPI_Pcontrol(1, "\033[2J");
		MPI_Pcontrol(-1, "never entered");
	}
	MPI_Barrier(MPI_COMM_WORLD);
	MPI_Finalize();
	return 0;
}
