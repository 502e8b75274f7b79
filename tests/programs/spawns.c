/* One rank starts a copy of itself twice. The first time, the two also find each other by name.
 * A child makes one barrier with its parent. */
#include <mpi.h>
#include <stddef.h>

static void meet_by_name(MPI_Comm family, int is_parent)
{
	char port[MPI_MAX_PORT_NAME];
	MPI_Comm other;

	if (is_parent) {
		MPI_Open_port(MPI_INFO_NULL, port);
		MPI_Publish_name("parent", MPI_INFO_NULL, port);
		MPI_Barrier(family);
		MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &other);
		MPI_Unpublish_name("parent", MPI_INFO_NULL, port);
		MPI_Close_port(port);
	} else {
		MPI_Barrier(family);
		MPI_Lookup_name("parent", MPI_INFO_NULL, port);
		MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &other);
	}
	MPI_Comm_disconnect(&other);
}

int main(int argc, char **argv)
{
	char *arguments[] = {"meet", NULL};
	MPI_Info info = MPI_INFO_NULL;
	MPI_Comm family;
	int one = 1;

	MPI_Init(&argc, &argv);
	MPI_Comm_get_parent(&family);
	if (family == MPI_COMM_NULL) {
		MPI_Comm_spawn(argv[0], arguments, 1, info, 0, MPI_COMM_SELF, &family,
			       MPI_ERRCODES_IGNORE);
		meet_by_name(family, 1);
		MPI_Comm_disconnect(&family);
		MPI_Comm_spawn_multiple(1, argv, MPI_ARGVS_NULL, &one, &info, 0, MPI_COMM_SELF,
					&family, MPI_ERRCODES_IGNORE);
		MPI_Barrier(family);
	} else if (argc > 1) {
		meet_by_name(family, 0);
	} else {
		MPI_Barrier(family);
	}
	MPI_Comm_disconnect(&family);
	return MPI_Finalize();
}
