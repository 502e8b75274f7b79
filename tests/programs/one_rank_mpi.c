/* Enough of MPICH's ABI for threads.c, to be built against a glibc that no packaged MPI runs on.
 * It gives that glibc's version as its own. Built with -DRANK=... -DSIZE=..., it claims that place
 * in a world, whose other ranks it never hears of. */
#include <gnu/libc-version.h>
#include <stdio.h>

#define ANSWER(name, value)                                                                        \
	int PMPI_##name(int handle, int *answer)                                                   \
	{                                                                                          \
		*answer = (value);                                                                 \
		return 0;                                                                          \
	}
#define IDLE(name) int name(void) __attribute__((alias("idle")))

static int idle(void)
{
	return 0;
}

#ifndef SIZE
#define RANK 0
#define SIZE 1
#endif

ANSWER(Comm_rank, RANK)
ANSWER(Comm_size, SIZE)

IDLE(MPIR_Dup_fn);
IDLE(MPI_Send);
IDLE(MPI_Finalize);
IDLE(PMPI_Type_size_x);
IDLE(PMPI_Comm_remote_size);
IDLE(PMPI_Comm_test_inter);
IDLE(PMPI_Comm_group);
IDLE(PMPI_Comm_remote_group);
IDLE(PMPI_Group_translate_ranks);
IDLE(PMPI_Test_cancelled);
IDLE(PMPI_Query_thread);
IDLE(PMPI_Topo_test);
IDLE(PMPI_Cartdim_get);
IDLE(PMPI_Cart_shift);
IDLE(PMPI_Graph_neighbors_count);
IDLE(PMPI_Dist_graph_neighbors_count);
IDLE(PMPI_Dist_graph_neighbors);
IDLE(PMPI_Group_rank);
IDLE(PMPI_Group_size);
IDLE(PMPI_Group_free);

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
	*provided = required;
	return 0;
}

int PMPI_Initialized(int *flag)
{
	*flag = 1;
	return 0;
}

int PMPI_Get_library_version(char *text, int *length)
{
	*length = sprintf(text, "glibc %s", gnu_get_libc_version());
	return 0;
}
