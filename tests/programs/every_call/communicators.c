#include "expect.h"

#if HAS_MPI_4
/* Rank 0 faces the other two. */
static void from_session(void)
{
	const int first = 0;
	MPI_Session session;
	MPI_Group all;
	MPI_Group sides[2];
	MPI_Comm made;

	CALL(0, Session_init, NO_INFO, MPI_ERRORS_RETURN, &session);
	MPI_Group_from_session_pset(session, "mpi://WORLD", &all);
	CALL(0, Comm_create_from_group, all, "all", NO_INFO, MPI_ERRORS_RETURN, &made);
	CALL(0, Comm_free, &made);
	MPI_Group_incl(all, 1, &first, &sides[0]);
	MPI_Group_excl(all, 1, &first, &sides[1]);
	if (CALL(0, Intercomm_create_from_groups, sides[rank > 0], 0, sides[rank == 0], 0, "sides",
		 NO_INFO, MPI_ERRORS_RETURN, &made) == MPI_SUCCESS)
		CALL(0, Comm_free, &made);
	MPI_Group_free(&sides[0]);
	MPI_Group_free(&sides[1]);
	MPI_Group_free(&all);
	CALL(0, Session_finalize, &session);
}
#endif

void communicators(void)
{
	const int three = 3;
	const int one = 1;
	MPI_Group group;
	MPI_Comm made;
	MPI_Info info;

	MPI_Comm_group(WORLD, &group);
	CALL(0, Comm_create, WORLD, group, &made);
	CALL(0, Comm_create_group, WORLD, group, 0, &made);
	CALL(0, Comm_dup, WORLD, &made);
	CALL(0, Comm_dup_with_info, WORLD, NO_INFO, &made);
	CALL(0, Comm_idup, WORLD, &made, &request);
	finish();
	CALL(0, Comm_split_type, WORLD, MPI_COMM_TYPE_SHARED, 0, NO_INFO, &made);
	CALL(0, Cart_create, WORLD, 1, &three, &one, 0, &made);
	CALL(0, Cart_sub, made, &one, &made);
	CALL(0, Dist_graph_create, WORLD, 1, &rank, &one, &right, &one, NO_INFO, 0, &made);
	MPI_Info_create(&info);
	CALL(0, Comm_set_info, made, info);
	CALL(0, Comm_disconnect, &made);
#if HAS_MPI_4
	CALL(0, Comm_idup_with_info, WORLD, info, &made, &request);
	finish();
	from_session();
#endif
}
