/* waits KIND, on four ranks. Rank 0 waits for ever, in the way that KIND names, while the others
 * are blocked outside MPI. It creates the file "ready" just before.
 *
 *   ssend       for rank 3 to receive
 *   probe       for a message from rank 2
 *   any         in MPI_Waitany, for rank 1 or rank 3
 *   reused      for a barrier, whose request has the handle of an earlier receive from rank 1
 *   paused      for a receive from rank 2 that was posted during a pause, with a reused handle
 *   inter       for rank 1 of the remote group {1, 3}
 *   many        for 500 messages from rank 1, and one from rank 2
 *   thread      for rank 2, in a second thread */
#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum {
	MANY = 501
};

static MPI_Request requests[MANY];
static MPI_Status statuses[MANY];
static int values[MANY];

static void receive(int index, int source, MPI_Comm comm)
{
	MPI_Irecv(&values[index], 1, MPI_INT, source, 0, comm, &requests[index]);
}

static void *listen_to_two(void *unused)
{
	MPI_Recv(values, 1, MPI_INT, 2, 0, MPI_COMM_WORLD, statuses);
	return NULL;
}

static void wait_for_ever(const char *kind, MPI_Comm inter)
{
	pthread_t thread;

	if (strcmp(kind, "ssend") == 0) {
		MPI_Ssend(values, 1, MPI_INT, 3, 0, MPI_COMM_WORLD);
	} else if (strcmp(kind, "probe") == 0) {
		MPI_Probe(2, 0, MPI_COMM_WORLD, statuses);
	} else if (strcmp(kind, "any") == 0) {
		receive(0, 1, MPI_COMM_WORLD);
		receive(1, 3, MPI_COMM_WORLD);
		MPI_Waitany(2, requests, values, statuses);
	} else if (strcmp(kind, "reused") == 0) {
		MPI_Ibarrier(MPI_COMM_WORLD, requests);
	} else if (strcmp(kind, "paused") == 0) {
		MPI_Pcontrol(0);
		receive(0, 2, MPI_COMM_WORLD);
		MPI_Pcontrol(1);
	} else if (strcmp(kind, "inter") == 0) {
		receive(0, 1, inter);
	} else if (strcmp(kind, "many") == 0) {
		for (int i = 0; i < MANY; i++)
			receive(i, i < MANY - 1 ? 1 : 2, MPI_COMM_WORLD);
		MPI_Waitall(MANY, requests, statuses);
	} else if (pthread_create(&thread, NULL, listen_to_two, NULL) == 0) {
		pthread_join(thread, NULL);
	}
	MPI_Wait(requests, statuses);
}

int main(int argc, char **argv)
{
	MPI_Comm half;
	MPI_Comm inter;
	int provided;
	int rank;

	MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
	MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, !(rank % 2), 1, &inter);
	if (rank == 0)
		receive(0, 1, MPI_COMM_WORLD);
	MPI_Barrier(MPI_COMM_WORLD);
	if (rank == 1)
		MPI_Send(values, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
	if (rank > 0)
		return pause();
	MPI_Waitall(1, requests, statuses);
	close(creat("ready", 0666));
	wait_for_ever(argv[1], inter);
	return 1;
}
