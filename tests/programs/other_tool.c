/* Another profiler, which counts barriers, makes calls of its own, and reports in MPI_Finalize. */
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>

static int barriers;

int MPI_Init(int *argc, char ***argv)
{
	int provided;

	fputs("tool: starts\n", stdout);
	return PMPI_Init_thread(argc, argv, MPI_THREAD_SINGLE, &provided);
}

int MPI_Barrier(MPI_Comm comm)
{
	int result = PMPI_Barrier(comm);

	barriers++;
	return result;
}

int MPI_Pcontrol(int level, ...)
{
	va_list more;

	va_start(more, level);
	vprintf("tool: region %s %g\n", more);
	va_end(more);
	return MPI_SUCCESS;
}

int MPI_Finalize(void)
{
	PMPI_Allreduce(MPI_IN_PLACE, &barriers, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
	printf("tool: %d barriers\n", barriers);
	return PMPI_Finalize();
}
