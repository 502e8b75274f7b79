/* faults PATTERN: a program with one known fault, or with none. Work is sleep, so that more ranks
 * than CPUs do not disturb each other. The table at the end says what each pattern does. */
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	STEPS = 20,
	STEP_US = 30000,
	RUN_US = STEPS * STEP_US,
	LARGE_BYTES = 1 << 20,
	TAG_STOP = 9,
};

static int rank;
static int size;
static char out[LARGE_BYTES];
static char in[LARGE_BYTES];

__attribute__((noinline)) static void exchange(MPI_Comm comm, int bytes)
{
	MPI_Request requests[4];
	int count;
	int own;

	MPI_Comm_rank(comm, &own);
	MPI_Comm_size(comm, &count);
	for (int side = 0; side < 2; side++) {
		int peer = (own + (side ? 1 : count - 1)) % count;

		MPI_Irecv(in + (size_t)side * bytes, bytes, MPI_BYTE, peer, side, comm,
			  &requests[side]);
		MPI_Isend(out, bytes, MPI_BYTE, peer, !side, comm, &requests[2 + side]);
	}
	for (int i = 0; i < 4; i++)
		MPI_Wait(&requests[i], MPI_STATUS_IGNORE); /* of the halo */
}

static void sum(void)
{
	int total;

	MPI_Allreduce(&rank, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* of the sum */
}

static void halo(void)
{
	exchange(MPI_COMM_WORLD, 8192);
}

static void balanced(void (*meet)(void))
{
	for (int step = 0; step < STEPS; step++) {
		usleep(STEP_US);
		meet();
	}
}

static void *await_stop(void *comm)
{
	MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, TAG_STOP, *(MPI_Comm *)comm, MPI_STATUS_IGNORE);
	return NULL;
}

static void listener(void (*meet)(void))
{
	pthread_t thread;
	MPI_Comm comm;

	MPI_Comm_dup(MPI_COMM_WORLD, &comm);
	pthread_create(&thread, NULL, await_stop, &comm);
	balanced(meet);
	MPI_Send(NULL, 0, MPI_INT, rank, TAG_STOP, comm);
	pthread_join(thread, NULL);
}

static void master(void (*unused)(void))
{
	MPI_Status status;

	for (int i = 0; rank == 0 && i < STEPS * (size - 1); i++) {
		MPI_Recv(in, 8, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
		MPI_Send(out, 8, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD);
	}
	for (int step = 0; rank > 0 && step < STEPS; step++) {
		usleep(STEP_US);
		MPI_Sendrecv(out, 8, MPI_BYTE, 0, 0, in, 8, MPI_BYTE, 0, 0, MPI_COMM_WORLD,
			     &status);
	}
}

static void uneven(void (*meet)(void))
{
	for (int step = 0; step < STEPS; step++) {
		usleep(rank == size - 1 ? STEP_US : STEP_US / 4);
		meet();
	}
}

static void slow_node(void (*meet)(void))
{
	const char *node = getenv("SLURMD_NODENAME");

	for (int step = 0; step < STEPS; step++) {
		usleep(node && strcmp(node, "n2") == 0 ? STEP_US : STEP_US / 4);
		meet();
	}
}

static void serial(void (*meet)(void))
{
	usleep(rank == 0 ? RUN_US : 0);
	meet();
	balanced(meet);
}

static void pairs(void (*unused)(void))
{
	double start_s = MPI_Wtime();

	for (int goes_on = 1; goes_on;) {
		for (int i = 0; i < STEPS; i++)
			MPI_Sendrecv(out, LARGE_BYTES, MPI_BYTE, rank ^ 1, 0, in, LARGE_BYTES,
				     MPI_BYTE, rank ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
		/* Rank 0 decides for all when the time is up. */
		goes_on = MPI_Wtime() - start_s < RUN_US / 1e6;
		MPI_Bcast(&goes_on, 1, MPI_INT, 0, MPI_COMM_WORLD);
	}
}

static void polls(void (*unused)(void))
{
	if (rank == 0)
		usleep(RUN_US);
	for (int peer = 1; rank == 0 && peer < size; peer++)
		MPI_Send(out, 8, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
	for (int has_come = rank == 0; !has_come;)
		MPI_Iprobe(0, 0, MPI_COMM_WORLD, &has_come, MPI_STATUS_IGNORE);
	if (rank > 0)
		MPI_Recv(in, 8, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void polls_barrier(void (*unused)(void))
{
	MPI_Request request;

	if (rank == 0)
		usleep(RUN_US);
	MPI_Ibarrier(MPI_COMM_WORLD, &request);
	for (int is_done = 0; !is_done;)
		MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
}

static void hangs(void (*meet)(void))
{
	meet();
	if (rank == 1) {
		usleep(2 * RUN_US);
		_exit(3);
	}
	meet();
}

static const struct {
	const char *name;
	void (*run)(void (*meet)(void));
} patterns[] = {
	{"balanced", balanced},
	{"listener", listener},		  /* balanced, with a thread that waits throughout */
	{"master", master},		  /* rank 0 answers whichever worker asks */
	{"uneven", uneven},		  /* the last rank works four times as long */
	{"slow-node", slow_node},	  /* the ranks of node n2 work four times as long */
	{"serial", serial},		  /* rank 0 works alone for the first half */
	{"pairs", pairs},		  /* no work, and 1 MiB between ranks 0 and 1, 2 and 3 */
	{"polls", polls},		  /* the others ask in a loop whether rank 0 is done */
	{"polls-barrier", polls_barrier}, /* they test a barrier instead */
	{"hangs", hangs},		  /* rank 1 stays away, and dies in the end */
};

/* The ranks meet in a halo exchange or, with a second argument, in MPI_Allreduce. */
int main(int argc, char **argv)
{
	int level = strcmp(argv[1], "listener") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;

	MPI_Init_thread(&argc, &argv, level, &level);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	for (size_t i = 0; i < sizeof(patterns) / sizeof(*patterns); i++) {
		if (strcmp(argv[1], patterns[i].name) == 0) {
			patterns[i].run(argc > 2 ? sum : halo);
			return MPI_Finalize();
		}
	}
	return MPI_Abort(MPI_COMM_WORLD, 2);
}
