#include "expect.h"

#if HAS_MPI_4
#define PERSISTENT(bytes, name, ...)                                                               \
	(SIZED(0, name##_init, __VA_ARGS__, NO_INFO, &request), start(1, bytes))
#else
#define PERSISTENT(bytes, name, ...) (void)0
#endif

/* A collective, its nonblocking twin, and its persistent one. */
#define EACH_FORM(bytes, name, twin, ...)                                                          \
	(SIZED(bytes, name, __VA_ARGS__), SIZED(bytes, twin, __VA_ARGS__, &request), finish(),     \
	 PERSISTENT(bytes, name, __VA_ARGS__))

static const item_count counts[] = {1, 2, 3};
static const item_offset offsets[] = {0, 8, 16};

static void reductions(void)
{
	CALL(0, Ibarrier, WORLD, &request);
	finish();
#if HAS_MPI_4
	CALL(0, Barrier_init, WORLD, NO_INFO, &request);
	start(1, 0);
	SIZED(0, Allreduce_init, out, in, 9, MPI_INT, MPI_SUM, WORLD, NO_INFO, &request);
	start(3, 36);
#endif
	EACH_FORM(12, Bcast, Ibcast, in, 3, MPI_INT, 1, WORLD);
	EACH_FORM(16, Reduce, Ireduce, out, in, 2, MPI_DOUBLE, MPI_SUM, 2, WORLD);
	EACH_FORM(20, Allreduce, Iallreduce, MPI_IN_PLACE, in, 5, MPI_INT, MPI_SUM, WORLD);
	EACH_FORM(24, Scan, Iscan, out, in, 6, MPI_INT, MPI_SUM, WORLD);
	EACH_FORM(28, Exscan, Iexscan, out, in, 7, MPI_INT, MPI_SUM, WORLD);
	EACH_FORM(48, Reduce_scatter, Ireduce_scatter, out, in, counts, MPI_DOUBLE, MPI_SUM, WORLD);
	EACH_FORM(24, Reduce_scatter_block, Ireduce_scatter_block, out, in, 2, MPI_INT, MPI_SUM,
		  WORLD);
}

static void gathers(void)
{
	item_count own = counts[rank];

	if (rank == 1) {
		EACH_FORM(8, Gather, Igather, MPI_IN_PLACE, JUNK_COUNT, JUNK_TYPE, in, 2, MPI_INT,
			  1, WORLD);
		EACH_FORM(8, Gatherv, Igatherv, MPI_IN_PLACE, JUNK_COUNT, JUNK_TYPE, in, counts,
			  offsets, MPI_INT, 1, WORLD);
		EACH_FORM(60, Scatter, Iscatter, out, 5, MPI_INT, MPI_IN_PLACE, JUNK_COUNT,
			  JUNK_TYPE, 1, WORLD);
		EACH_FORM(24, Scatterv, Iscatterv, out, counts, offsets, MPI_INT, in, own, MPI_INT,
			  1, WORLD);
	} else {
		EACH_FORM(8, Gather, Igather, out, 2, MPI_INT, NULL, JUNK_COUNT, JUNK_TYPE, 1,
			  WORLD);
		EACH_FORM(own * 4L, Gatherv, Igatherv, out, own, MPI_INT, NULL, NULL, NULL,
			  JUNK_TYPE, 1, WORLD);
		EACH_FORM(0, Scatter, Iscatter, NULL, JUNK_COUNT, JUNK_TYPE, in, 5, MPI_INT, 1,
			  WORLD);
		EACH_FORM(0, Scatterv, Iscatterv, NULL, NULL, NULL, JUNK_TYPE, in, own, MPI_INT, 1,
			  WORLD);
	}
	EACH_FORM(12, Allgather, Iallgather, out, 3, MPI_INT, in, 3, MPI_INT, WORLD);
	SIZED(16, Allgather, MPI_IN_PLACE, JUNK_COUNT, JUNK_TYPE, in, 4, MPI_INT, WORLD);
	EACH_FORM(own * 4L, Allgatherv, Iallgatherv, out, own, MPI_INT, in, counts, offsets,
		  MPI_INT, WORLD);
	SIZED(own * 8L, Allgatherv, MPI_IN_PLACE, JUNK_COUNT, JUNK_TYPE, in, counts, offsets,
	      MPI_DOUBLE, WORLD);
}

static void exchanges(void)
{
	const MPI_Datatype types[] = {MPI_CHAR, MPI_SHORT, MPI_DOUBLE};
	const MPI_Datatype own_types[] = {types[rank], types[rank], types[rank]};
	const MPI_Datatype ints[] = {MPI_INT, MPI_INT, MPI_INT};
	const item_count own[] = {counts[rank], counts[rank], counts[rank]};
	const item_count twos[] = {2, 2, 2};
	const item_offset places[] = {0, 64, 128};

	EACH_FORM(24, Alltoall, Ialltoall, out, 2, MPI_INT, in, 2, MPI_INT, WORLD);
	SIZED(48, Alltoall, MPI_IN_PLACE, JUNK_COUNT, JUNK_TYPE, in, 2, MPI_DOUBLE, WORLD);
	EACH_FORM(24, Alltoallv, Ialltoallv, out, counts, offsets, MPI_INT, in, own, offsets,
		  MPI_INT, WORLD);
	SIZED(12, Alltoallv, MPI_IN_PLACE, NULL, NULL, JUNK_TYPE, in, twos, offsets, MPI_SHORT,
	      WORLD);
	EACH_FORM(1 + 2 * 2 + 3 * 8, Alltoallw, Ialltoallw, out, counts, places, types, in, own,
		  places, own_types, WORLD);
	SIZED(24, Alltoallw, MPI_IN_PLACE, NULL, NULL, NULL, in, twos, places, ints, WORLD);
}

/* Ranks 0 and 1 face rank 2, and rank 0 is the root. */
static void across_groups(void)
{
	const int roots[] = {MPI_ROOT, MPI_PROC_NULL, 0};
	MPI_Comm side;
	MPI_Comm inter;
	MPI_Comm merged;

	CALL(0, Comm_split, WORLD, rank / 2, 0, &side);
	CALL(0, Intercomm_create, side, 0, WORLD, rank < 2 ? 2 : 0, 5, &inter);
	SIZED(rank == 1 ? 0 : 12, Bcast, in, 3, MPI_INT, roots[rank], inter);
	SIZED(rank == 0 ? 20 : 0, Scatter, out, 5, MPI_INT, in, 5, MPI_INT, roots[rank], inter);
	SIZED(rank == 2 ? 28 : 0, Gather, out, 7, MPI_INT, in, 7, MPI_INT, roots[rank], inter);
	SIZED(rank == 2 ? 16 : 8, Alltoall, out, 1, MPI_DOUBLE, in, 1, MPI_DOUBLE, inter);
	SIZED(rank == 0 ? 4 : 0, Scatterv, out, counts, offsets, MPI_INT, in, 1, MPI_INT,
	      roots[rank], inter);
	SIZED(rank == 1 ? 0 : 8, Reduce, out, in, 2, MPI_INT, MPI_SUM, roots[rank], inter);
	SIZED(12, Allgather, out, 3, MPI_INT, in, 3, MPI_INT, inter);
	SIZED(8, Reduce_scatter_block, out, in, rank == 2 ? 2 : 1, MPI_INT, MPI_SUM, inter);
	CALL(0, Intercomm_merge, inter, rank / 2, &merged);
	CALL(0, Comm_free, &merged);
}

/* On COMM, the rank sends to its first neighbour if HAS_FIRST, and to its second if HAS_SECOND. */
static void with_two_neighbours(MPI_Comm comm, long has_first, long has_second)
{
	const MPI_Datatype types[] = {MPI_SHORT, MPI_DOUBLE};
	const MPI_Datatype mirrored_types[] = {MPI_DOUBLE, MPI_SHORT};
	const item_count mirrored[] = {2, 1};
	const item_count threes[] = {3, 3};
	const MPI_Aint places[] = {0, 64};
	long both = has_first + has_second;

	EACH_FORM(both * 8, Neighbor_allgather, Ineighbor_allgather, out, 2, MPI_INT, in, 2,
		  MPI_INT, comm);
	EACH_FORM(both * 12, Neighbor_allgatherv, Ineighbor_allgatherv, out, 3, MPI_INT, in, threes,
		  offsets, MPI_INT, comm);
	EACH_FORM(both * 16, Neighbor_alltoall, Ineighbor_alltoall, out, 4, MPI_INT, in, 4, MPI_INT,
		  comm);
	EACH_FORM(has_first * 4 + has_second * 8, Neighbor_alltoallv, Ineighbor_alltoallv, out,
		  counts, offsets, MPI_INT, in, mirrored, offsets, MPI_INT, comm);
	EACH_FORM(has_first * 2 + has_second * 16, Neighbor_alltoallw, Ineighbor_alltoallw, out,
		  counts, places, types, in, mirrored, places, mirrored_types, comm);
}

static void neighbourhoods(void)
{
	const int ends[] = {2, 4, 6};
	const int edges[] = {2, 1, 0, 2, 1, 0};
	const int ones[] = {1, 1};
	const int others[] = {1, 2};
	const int first = 0;
	const int three = 3;
	MPI_Comm made;

	CALL(0, Cart_create, WORLD, 1, &three, &first, 0, &made);
	with_two_neighbours(made, rank > 0, rank < 2);
	CALL(0, Graph_create, WORLD, 3, ends, edges, 0, &made);
	with_two_neighbours(made, 1, 1);
#ifndef OPEN_MPI /* which crashes on such an edge */
	const int in_line[] = {rank > 0 ? left : MPI_PROC_NULL, rank < 2 ? right : MPI_PROC_NULL};

	CALL(0, Dist_graph_create_adjacent, WORLD, 2, in_line, ones, 2, in_line, ones, NO_INFO, 0,
	     &made);
	SIZED(rank == 1 ? 8 : 4, Neighbor_alltoall, out, 1, MPI_INT, in, 1, MPI_INT, made);
#endif
	/* Rank 0 only sends, and the others only receive. */
	CALL(0, Dist_graph_create_adjacent, WORLD, rank > 0, &first, ones, rank ? 0 : 2, others,
	     ones, NO_INFO, 0, &made);
	SIZED(rank ? 0 : 40, Neighbor_alltoall, out, 5, MPI_INT, in, 5, MPI_INT, made);
}

void collectives(void)
{
	reductions();
	gathers();
	exchanges();
	across_groups();
	neighbourhoods();
}
