/* controlled STEP... does as each argument says:
 *   0, 1, 2, 3   MPI_Pcontrol with that level
 *   root=LEVEL   MPI_Pcontrol on rank 0 alone
 *   barrier      one barrier
 *   sleep        sleeps for 0.3 s
 *   prepare      makes a persistent send of 4 bytes to itself
 *   start        starts it
 *   race         resets 2,000 times while two threads send, which then send 1,000 times each
 *   kill         SIGKILL */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static pthread_barrier_t quiet;
static int is_racing = 1;

static void send_nothing(void)
{
	MPI_Send(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
}

static void *keep_sending(void *unused)
{
	while (__atomic_load_n(&is_racing, __ATOMIC_RELAXED))
		send_nothing();
	pthread_barrier_wait(&quiet);
	pthread_barrier_wait(&quiet);
	for (int i = 0; i < 1000; i++)
		send_nothing();
	return NULL;
}

static void race(void)
{
	pthread_t threads[2];

	pthread_barrier_init(&quiet, NULL, 3);
	for (int i = 0; i < 2; i++)
		pthread_create(&threads[i], NULL, keep_sending, NULL);
	for (int i = 0; i < 2000; i++) {
		MPI_Pcontrol(2);
		usleep(10);
	}
	__atomic_store_n(&is_racing, 0, __ATOMIC_RELAXED);
	pthread_barrier_wait(&quiet);
	MPI_Pcontrol(2);
	pthread_barrier_wait(&quiet);
	for (int i = 0; i < 2; i++)
		pthread_join(threads[i], NULL);
}

static void take(const char *step, int rank)
{
	static MPI_Request request;
	static int sent, received;

	if (strcmp(step, "barrier") == 0) {
		MPI_Barrier(MPI_COMM_WORLD);
	} else if (strcmp(step, "sleep") == 0) {
		usleep(300000);
	} else if (strcmp(step, "prepare") == 0) {
		MPI_Send_init(&sent, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
	} else if (strcmp(step, "start") == 0) {
		MPI_Start(&request);
		MPI_Recv(&received, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
	} else if (strcmp(step, "race") == 0) {
		race();
	} else if (strcmp(step, "kill") == 0) {
		raise(SIGKILL);
	} else if (rank == 0 || !strchr(step, '=')) {
		MPI_Pcontrol(step[strlen(step) - 1] - '0');
	}
}

int main(int argc, char **argv)
{
	int provided;
	int rank;

	MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	for (int i = 1; i < argc; i++)
		take(argv[i], rank);
	return MPI_Finalize();
}
