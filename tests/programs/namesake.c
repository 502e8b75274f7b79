/* Makes two sends through one_rank_mpi.c, after sleeping for as many seconds as it has arguments.
 * It calls next to nothing of libc, so it may be linked with functions that take libc's names. */
#include <time.h>

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided);
int MPI_Send(const void *buffer, int count, int type, int rank, int tag, int comm);
int MPI_Finalize(void);

int main(int argc, char **argv)
{
	int provided;

	MPI_Init_thread(&argc, &argv, 0, &provided);
	nanosleep(&(struct timespec){.tv_sec = argc - 1}, NULL);
	for (int i = 0; i < 2; i++)
		MPI_Send(NULL, 0, 0, 0, 0, 0x44000000);
	return MPI_Finalize();
}
