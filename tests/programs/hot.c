/* hot split     each rank spends 3/4 of its CPU time in heavy() and 1/4 in light()
 * hot uneven    the same, but the last rank also spends as much again in extra()
 * hot broadcast large broadcasts
 * hot calls     nothing but calls for which MPI has no work
 * hot paused    light() while the profile is paused or before a reset, and then heavy()
 * hot deep      heavy() beneath a frame that is larger than a sample's copy of the stack
 * hot killed    heavy(), and then SIGKILL */
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define APART __attribute__((noinline))

enum {
	BROADCAST_BYTES = 16 << 20
};

static volatile double sink;

static double cpu_s(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* A macro, so that all its time is on the line that uses it. */
#define BURN(seconds)                                                                              \
	for (double end_s = cpu_s() + (seconds); cpu_s() < end_s;) {                               \
		for (int i = 0; i < 200000; i++)                                                   \
			sink = sink + i;                                                           \
	}

APART static void heavy(void)
{
	BURN(0.3); /* the loop of heavy */
}

APART static void light(void)
{
	BURN(0.1);
}

APART static void extra(void)
{
	BURN(0.4); /* the loop of extra */
}

APART static void step(int has_extra)
{
	heavy();
	light();
	if (has_extra)
		extra();
	MPI_Barrier(MPI_COMM_WORLD);
	sink = 0;
}

APART static void with_large_frame(void)
{
	volatile char room[200000];

	room[0] = 1;
	heavy();
	sink = room[0];
}

APART static void broadcast(void)
{
	static char buffer[BROADCAST_BYTES];
	const char *length = getenv("LENGTH");
	double end_s = MPI_Wtime() + (length ? strtod(length, NULL) : 1);

	do {
		buffer[0] = (char)(MPI_Wtime() < end_s);
		MPI_Bcast(buffer, BROADCAST_BYTES, MPI_CHAR, 0, MPI_COMM_WORLD);
	} while (buffer[0]);
}

APART static void make_empty_calls(void)
{
	for (double end_s = cpu_s() + 0.5; cpu_s() < end_s;)
		for (int i = 0; i < 10000; i++)
			MPI_Send(NULL, 0, MPI_CHAR, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
}

static void pause_and_reset(void)
{
	light();
	MPI_Pcontrol(2);
	MPI_Pcontrol(0);
	extra();
	MPI_Pcontrol(1);
	heavy();
}

int main(int argc, char **argv)
{
	int rank;
	int size;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	if (strcmp(argv[1], "broadcast") == 0) {
		broadcast();
	} else if (strcmp(argv[1], "calls") == 0) {
		make_empty_calls();
	} else if (strcmp(argv[1], "paused") == 0) {
		pause_and_reset();
	} else if (strcmp(argv[1], "deep") == 0) {
		with_large_frame();
	} else if (strcmp(argv[1], "killed") == 0) {
		heavy();
		raise(SIGKILL);
	} else {
		for (int i = 0; i < 3; i++)
			step(strcmp(argv[1], "uneven") == 0 && rank == size - 1);
	}
	MPI_Finalize();
	return 0;
}
