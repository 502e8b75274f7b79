/* Never calls MPI_Init. Opens two sessions that overlap, and makes an Allreduce in each, the second
 * after the first session has ended. With an argument, it does all that again 0.3 s later. */
#include <mpi.h>
#include <unistd.h>

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
static void add_up(MPI_Session session)
{
	MPI_Group group;
	MPI_Comm comm;
	int value = 1;

	MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
	MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
	MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, comm);
	MPI_Comm_free(&comm);
	MPI_Group_free(&group);
}

int main(int argc, char **argv)
{
	for (int round = 0; round < argc; round++) {
		MPI_Session first;
		MPI_Session second;

		usleep(round * 300000);
		MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &first);
		MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &second);
		add_up(first);
		MPI_Session_finalize(&first);
		add_up(second);
		MPI_Session_finalize(&second);
	}
	return 0;
}
#endif
