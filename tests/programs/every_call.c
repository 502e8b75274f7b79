/* On three ranks, makes every wrapped call, and for each prints its name and the bytes that it
 * should count. Where MPI ignores an argument, it gets one that must not be looked at. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
#define JUNK_COUNT 99
#define JUNK_TYPE MPI_DATATYPE_NULL
#define NO_STATUS MPI_STATUS_IGNORE

#define CALL(bytes, name, ...) (expect("MPI_" #name, bytes), MPI_##name(__VA_ARGS__))

/* A collective, and then its nonblocking twin. */
#define BOTH(bytes, name, twin, ...)                                                               \
	(CALL(bytes, name, __VA_ARGS__), CALL(bytes, twin, __VA_ARGS__, &request), finish())

static FILE *expected;
static MPI_Request request;
static int rank, right, left;
static double in[64], out[64];

static const int counts[] = {1, 2, 3};
static const int offsets[] = {0, 8, 16};

static void expect(const char *name, long bytes)
{
	fprintf(expected, "%s %ld\n", name, bytes);
}

static void finish(void)
{
	CALL(0, Wait, &request, NO_STATUS);
}

/* The barrier makes a ready send legal. */
static void post(MPI_Request *receive)
{
	CALL(0, Irecv, in, 64, MPI_INT, left, 0, WORLD, receive);
	CALL(0, Barrier, WORLD);
}

#define SEND(name, count)                                                                          \
	(post(&request), CALL((count)*4L, name, out, count, MPI_INT, right, 0, WORLD), finish())
#define ISEND(name, count)                                                                         \
	(post(&pair[0]), CALL((count)*4L, name, out, count, MPI_INT, right, 0, WORLD, &pair[1]),   \
	 CALL(0, Waitall, 2, pair, statuses))

static void sends(void)
{
	static char buffer[4096];
	MPI_Request pair[2];
	MPI_Status statuses[2];
	void *address;
	int size;

	MPI_Buffer_attach(buffer, sizeof(buffer));
	SEND(Send, 1);
	SEND(Bsend, 2);
	SEND(Rsend, 3);
	SEND(Ssend, 4);
	ISEND(Isend, 5);
	ISEND(Ibsend, 6);
	ISEND(Irsend, 7);
	ISEND(Issend, 8);
	CALL(0, Buffer_detach, &address, &size);
	CALL(24, Sendrecv, out, 3, MPI_DOUBLE, right, 0, in, 9, MPI_DOUBLE, left, 0, WORLD,
	     NO_STATUS);
	CALL(10, Sendrecv_replace, in, 5, MPI_SHORT, right, 0, left, 0, WORLD, NO_STATUS);
	CALL(0, Send, out, 7, MPI_INT, MPI_PROC_NULL, 0, WORLD);
}

/* The second type is likely to get the handle of the first. */
static void derived_types(void)
{
	for (int blocks = 2; blocks <= 3; blocks++) {
		MPI_Datatype strided;

		MPI_Type_vector(blocks, 1, 4, MPI_DOUBLE, &strided);
		MPI_Type_commit(&strided);
		CALL(2L * blocks * 8, Bcast, in, 2, strided, 0, WORLD);
		MPI_Type_free(&strided);
	}
}

static void probes(void)
{
	MPI_Message message;
	int flag = 0;

	for (int tag = 0; tag < 3; tag++)
		CALL(4, Send, out, 1, MPI_INT, right, tag, WORLD);
	CALL(0, Probe, left, 0, WORLD, NO_STATUS);
	CALL(0, Iprobe, left, 0, WORLD, &flag, NO_STATUS);
	CALL(0, Recv, in, 1, MPI_INT, left, 0, WORLD, NO_STATUS);
	CALL(0, Mprobe, left, 1, WORLD, &message, NO_STATUS);
	CALL(0, Mrecv, in, 1, MPI_INT, &message, NO_STATUS);
	do
		CALL(0, Improbe, left, 2, WORLD, &flag, &message, NO_STATUS);
	while (!flag);
	CALL(0, Imrecv, in, 1, MPI_INT, &message, &request);
	finish();
}

static void completions(void)
{
	MPI_Status status;
	int flag;
	int index;

	CALL(0, Irecv, in, 1, MPI_INT, left, 77, WORLD, &request);
	CALL(0, Request_get_status, request, &flag, &status);
	CALL(0, Test, &request, &flag, &status);
	CALL(0, Testall, 1, &request, &flag, &status);
	CALL(0, Testany, 1, &request, &index, &flag, &status);
	CALL(0, Testsome, 1, &request, &flag, &index, &status);
	CALL(0, Cancel, &request);
	CALL(0, Waitany, 1, &request, &index, &status);
	CALL(0, Waitsome, 1, &request, &flag, &index, &status);
}

static void reductions(void)
{
	CALL(0, Ibarrier, WORLD, &request);
	finish();
	BOTH(12, Bcast, Ibcast, in, 3, MPI_INT, 1, WORLD);
	BOTH(16, Reduce, Ireduce, out, in, 2, MPI_DOUBLE, MPI_SUM, 2, WORLD);
	BOTH(20, Allreduce, Iallreduce, MPI_IN_PLACE, in, 5, MPI_INT, MPI_SUM, WORLD);
	BOTH(24, Scan, Iscan, out, in, 6, MPI_INT, MPI_SUM, WORLD);
	BOTH(28, Exscan, Iexscan, out, in, 7, MPI_INT, MPI_SUM, WORLD);
	BOTH(48, Reduce_scatter, Ireduce_scatter, out, in, counts, MPI_DOUBLE, MPI_SUM, WORLD);
	BOTH(24, Reduce_scatter_block, Ireduce_scatter_block, out, in, 2, MPI_INT, MPI_SUM, WORLD);
}

static void gathers(void)
{
	int own = counts[rank];

	if (rank == 1) {
		BOTH(8, Gather, Igather, MPI_IN_PLACE, JUNK_COUNT, JUNK_TYPE, in, 2, MPI_INT, 1,
		     WORLD);
		BOTH(8, Gatherv, Igatherv, MPI_IN_PLACE, JUNK_COUNT, JUNK_TYPE, in, counts, offsets,
		     MPI_INT, 1, WORLD);
		BOTH(60, Scatter, Iscatter, out, 5, MPI_INT, MPI_IN_PLACE, JUNK_COUNT, JUNK_TYPE, 1,
		     WORLD);
		BOTH(24, Scatterv, Iscatterv, out, counts, offsets, MPI_INT, in, own, MPI_INT, 1,
		     WORLD);
	} else {
		BOTH(8, Gather, Igather, out, 2, MPI_INT, NULL, JUNK_COUNT, JUNK_TYPE, 1, WORLD);
		BOTH(own * 4L, Gatherv, Igatherv, out, own, MPI_INT, NULL, NULL, NULL, JUNK_TYPE, 1,
		     WORLD);
		BOTH(0, Scatter, Iscatter, NULL, JUNK_COUNT, JUNK_TYPE, in, 5, MPI_INT, 1, WORLD);
		BOTH(0, Scatterv, Iscatterv, NULL, NULL, NULL, JUNK_TYPE, in, own, MPI_INT, 1,
		     WORLD);
	}
	BOTH(12, Allgather, Iallgather, out, 3, MPI_INT, in, 3, MPI_INT, WORLD);
	CALL(16, Allgather, MPI_IN_PLACE, JUNK_COUNT, JUNK_TYPE, in, 4, MPI_INT, WORLD);
	BOTH(own * 4L, Allgatherv, Iallgatherv, out, own, MPI_INT, in, counts, offsets, MPI_INT,
	     WORLD);
	CALL(own * 8L, Allgatherv, MPI_IN_PLACE, JUNK_COUNT, JUNK_TYPE, in, counts, offsets,
	     MPI_DOUBLE, WORLD);
}

static void exchanges(void)
{
	const MPI_Datatype types[] = {MPI_CHAR, MPI_SHORT, MPI_DOUBLE};
	const MPI_Datatype own_types[] = {types[rank], types[rank], types[rank]};
	const MPI_Datatype ints[] = {MPI_INT, MPI_INT, MPI_INT};
	const int own[] = {counts[rank], counts[rank], counts[rank]};
	const int twos[] = {2, 2, 2};
	const int places[] = {0, 64, 128};

	BOTH(24, Alltoall, Ialltoall, out, 2, MPI_INT, in, 2, MPI_INT, WORLD);
	CALL(48, Alltoall, MPI_IN_PLACE, JUNK_COUNT, JUNK_TYPE, in, 2, MPI_DOUBLE, WORLD);
	BOTH(24, Alltoallv, Ialltoallv, out, counts, offsets, MPI_INT, in, own, offsets, MPI_INT,
	     WORLD);
	CALL(12, Alltoallv, MPI_IN_PLACE, NULL, NULL, JUNK_TYPE, in, twos, offsets, MPI_SHORT,
	     WORLD);
	BOTH(1 + 2 * 2 + 3 * 8, Alltoallw, Ialltoallw, out, counts, places, types, in, own, places,
	     own_types, WORLD);
	CALL(24, Alltoallw, MPI_IN_PLACE, NULL, NULL, NULL, in, twos, places, ints, WORLD);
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
	CALL(rank == 1 ? 0 : 12, Bcast, in, 3, MPI_INT, roots[rank], inter);
	CALL(rank == 0 ? 20 : 0, Scatter, out, 5, MPI_INT, in, 5, MPI_INT, roots[rank], inter);
	CALL(rank == 2 ? 28 : 0, Gather, out, 7, MPI_INT, in, 7, MPI_INT, roots[rank], inter);
	CALL(rank == 2 ? 16 : 8, Alltoall, out, 1, MPI_DOUBLE, in, 1, MPI_DOUBLE, inter);
	CALL(0, Intercomm_merge, inter, rank / 2, &merged);
	CALL(0, Comm_free, &merged);
}

static void communicators(void)
{
	const int ends[] = {1, 2, 3};
	const int edges[] = {1, 2, 0};
	const int three = 3;
	const int one = 1;
	MPI_Group group;
	MPI_Comm made;

	MPI_Comm_group(WORLD, &group);
	CALL(0, Comm_create, WORLD, group, &made);
	CALL(0, Comm_create_group, WORLD, group, 0, &made);
	CALL(0, Comm_dup, WORLD, &made);
	CALL(0, Comm_dup_with_info, WORLD, MPI_INFO_NULL, &made);
	CALL(0, Comm_idup, WORLD, &made, &request);
	finish();
	CALL(0, Comm_split_type, WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &made);
	CALL(0, Cart_create, WORLD, 1, &three, &one, 0, &made);
	CALL(0, Cart_sub, made, &one, &made);
	CALL(0, Graph_create, WORLD, 3, ends, edges, 0, &made);
	CALL(0, Dist_graph_create, WORLD, 1, &rank, &one, &right, &one, MPI_INFO_NULL, 0, &made);
	CALL(0, Dist_graph_create_adjacent, WORLD, 1, &left, &one, 1, &right, &one, MPI_INFO_NULL,
	     0, &made);
}

/* It is counted, but its arguments are not believed. */
static void failing_call(void)
{
	MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
	if (CALL(0, Send, out, 1, JUNK_TYPE, right, 0, WORLD) == MPI_SUCCESS)
		abort();
}

int main(int argc, char **argv)
{
	char path[32];

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(WORLD, &rank);
	right = (rank + 1) % 3;
	left = (rank + 2) % 3;
	snprintf(path, sizeof(path), "expected.%d", rank);
	expected = fopen(path, "w");
	expect("MPI_Init", 0);
	sends();
	derived_types();
	probes();
	completions();
	reductions();
	gathers();
	exchanges();
	across_groups();
	communicators();
	failing_call();
	expect("MPI_Finalize", 0);
	MPI_Finalize();
	return fclose(expected);
}
