/* own_count NAME [SEED]
 *
 * Calls MPI for ever, from many sites, and keeps its own count of the finished calls in the file
 * NAME.RANK. With a seed, a timer kills it with SIGKILL within 3 ms of MPI_Init. */
#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define COUNTED(call) (call, ++*count)
#define TIMES_4(code) (code, code, code, code)

static volatile uint64_t *count;

static void keep_count_in(const char *name, int rank)
{
	char path[256];
	int fd;

	snprintf(path, sizeof(path), "%s.%d", name, rank);
	fd = open(path, O_RDWR | O_CREAT, 0666);
	if (fd < 0 || ftruncate(fd, sizeof(*count)) < 0)
		exit(1);
	count = mmap(NULL, sizeof(*count), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
}

static void await_death(long seed)
{
	struct sigevent kill = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
	timer_t timer;

	srand48(seed);
	/* Half of the moments lie among the first calls, which make their sites' records. */
	if (timer_create(CLOCK_MONOTONIC, &kill, &timer) < 0 ||
	    timer_settime(
		    timer, 0,
		    &(struct itimerspec){.it_value.tv_nsec =
						 1 + lrand48() % (seed % 2 ? 3000000 : 300000)},
		    NULL) < 0)
		exit(1);
}

int main(int argc, char **argv)
{
	MPI_Request request;
	int value = 0;
	int rank;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	keep_count_in(argv[1], rank);
	if (argc > 2)
		await_death(strtol(argv[2], NULL, 10));
	for (;;) {
		TIMES_4(TIMES_4(TIMES_4(COUNTED(MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_SELF)))));
		COUNTED(MPI_Irecv(&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request));
		COUNTED(MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_SELF));
		COUNTED(MPI_Wait(&request, MPI_STATUS_IGNORE));
		COUNTED(MPI_Barrier(MPI_COMM_WORLD));
	}
}
