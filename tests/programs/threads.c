/* threads COUNT CALLS: COUNT threads, four at a time, each make CALLS sends from one line. */
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>

static long calls;

static void *work(void *unused)
{
	for (long i = 0; i < calls; i++)
		MPI_Send(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t threads[4];
	int provided;

	MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
	calls = strtol(argv[2], NULL, 10);
	for (long left = strtol(argv[1], NULL, 10); left > 0; left -= 4) {
		for (int i = 0; i < 4; i++)
			pthread_create(&threads[i], NULL, work, NULL);
		for (int i = 0; i < 4; i++)
			pthread_join(threads[i], NULL);
	}
	MPI_Finalize();
	return provided != MPI_THREAD_MULTIPLE;
}
