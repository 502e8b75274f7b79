/* As a library, an MPI that is none, like those that solvers ship for serial builds. With -DMAIN,
 * a program that uses it. */
#include <stdio.h>

int MPI_Init(int *argc, char ***argv);
int MPI_Bcast(void *buffer, int count, int type, int root, int comm);
int MPI_Finalize(void);

#ifdef MAIN
int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	printf("result %d\n", MPI_Bcast(NULL, 1, 2, 3, 4));
	return MPI_Finalize();
}
#else
int MPI_Init(int *argc, char ***argv)
{
	return puts("stub starts") < 0;
}

int MPI_Bcast(void *buffer, int count, int type, int root, int comm)
{
	return count * 1000 + type * 100 + root * 10 + comm;
}

int MPI_Finalize(void)
{
	return puts("stub ends") < 0;
}
#endif
