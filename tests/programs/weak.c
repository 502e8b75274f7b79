/* Prints which of some MPI functions it has, as a program or as a library for loads.c. Large counts
 * and sessions came with MPI 4. */
#include <stdio.h>

#define WEAK(name) extern int name(void) __attribute__((weak))

WEAK(MPI_Initialized);
WEAK(MPI_Init);
WEAK(MPI_Send_c);
WEAK(MPI_Session_init);
#ifndef ONLY_C
WEAK(mpi_init_);
#else
#define mpi_init_ MPI_Init
#endif

int (*kept)(void) = MPI_Send_c;

int list_functions(void)
{
	printf("%d %d %d %d %d %d\n", !!MPI_Initialized, !!MPI_Init, !!mpi_init_, !!MPI_Send_c,
	       !!MPI_Session_init, !!kept);
	return 0;
}

int main(void)
{
	return list_functions();
}
