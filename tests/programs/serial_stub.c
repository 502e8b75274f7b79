/* An MPI that is none, like those that solvers ship for serial builds.
 *   -DUNKNOWN   it has the functions of a real MPI, of no family that we know, and none may be used
 *   -DNAMESAKES instead, a function and a variable that have the names of Fortran bindings
 *   -DUSER      a program that uses both, or a library for loads.c */
#include <stdio.h>
#include <stdlib.h>

int MPI_Init(int *argc, char ***argv);
int MPI_Bcast(void *buffer, int count, int type, int root, int comm);
int MPI_Finalize(void);
double mpi_wait_(double a, long b, long c, long d, long e, long f, long g, long h, double i,
		 long j);
extern double mpi_barrier;

#ifdef USER
int use_stub(void)
{
	MPI_Init(NULL, NULL);
	for (int i = 0; i < 2; i++) {
		printf("result %d\n", MPI_Bcast(NULL, 1, 2, 3, 4));
		printf("sum %g\n", mpi_wait_(0.5, 1, 2, 3, 4, 5, 6, 7, 0.25, 8));
	}
	printf("timer %g\n", mpi_barrier);
	return MPI_Finalize() != 0;
}

int main(void)
{
	return use_stub();
}
#elif defined(NAMESAKES)
double mpi_barrier;

__attribute__((constructor)) static void start_timer(void)
{
	mpi_barrier = 9;
}

double mpi_wait_(double a, long b, long c, long d, long e, long f, long g, long h, double i, long j)
{
	return a + i + (double)(b + c + d + e + f + g + h + j);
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

#ifdef UNKNOWN
#include "interposer/loading/abi.h"

#define FATAL(name, ...)                                                                           \
	int PMPI_##name(__VA_ARGS__)                                                               \
	{                                                                                          \
		abort();                                                                           \
	}
ABI_QUERIES(FATAL)
#endif
