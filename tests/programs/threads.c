/* threads COUNT CALLS [TOGETHER]: COUNT threads, four or TOGETHER at a time, each make CALLS sends
 * from one line. Prints how many more pages the process holds at the end than after the first few.
 */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_barrier_t all_have_called;
static long calls;

static void *work(void *unused)
{
	for (long i = 0; i < calls; i++)
		MPI_Send(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
	pthread_barrier_wait(&all_have_called);
	return NULL;
}

static long resident_pages(void)
{
	FILE *file = fopen("/proc/self/statm", "r");
	long pages;

	if (!file || fscanf(file, "%*d %ld", &pages) != 1)
		abort();
	fclose(file);
	return pages;
}

int main(int argc, char **argv)
{
	static pthread_t threads[1000];
	int together = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 4;
	long first_pages = 0;
	int provided;

	MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
	calls = strtol(argv[2], NULL, 10);
	pthread_barrier_init(&all_have_called, NULL, together);
	for (long left = strtol(argv[1], NULL, 10); left > 0; left -= together) {
		for (int i = 0; i < together; i++)
			pthread_create(&threads[i], NULL, work, NULL);
		for (int i = 0; i < together; i++)
			pthread_join(threads[i], NULL);
		if (!first_pages)
			first_pages = resident_pages();
	}
	printf("%ld\n", resident_pages() - first_pages);
	MPI_Finalize();
	return provided != MPI_THREAD_MULTIPLE;
}
