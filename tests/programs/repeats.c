/* repeats CASE runs on two ranks, and repeats each of its calls often enough for the interposer to
 * cache it. It aborts if a call gives a wrong result. Like every_call/, it writes the name and the
 * bytes of each call that should be counted to the file expected.RANK. */
#include <mpi.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define NO_STATUS MPI_STATUS_IGNORE
#define REPEAT for (int i = 0; i < REPEATS; i++)
#define CALL(bytes, name, ...) (expect("MPI_" #name, bytes), MPI_##name(__VA_ARGS__))
#define APART __attribute__((noinline))

enum {
	REPEATS = 1600, /* which is also enough for sampled timing */
	BAD_TAG = -7,
};

static FILE *expected;
static int rank, peer;
static int in[64], out[64];
static jmp_buf way_back;

static void expect(const char *name, long bytes)
{
	if (expected)
		fprintf(expected, "%s %ld\n", name, bytes);
}

static void check(bool is_right)
{
	if (!is_right)
		abort();
}

/* Makes all the numbers that this rank sends in round I. */
static void fill(int i)
{
	for (int at = 0; at < 64; at++)
		out[at] = 2 * i + rank;
}

static void messages(void)
{
	MPI_Request receive, send;
	MPI_Status status;
	int flag, index;

	REPEAT {
		fill(i);
		CALL(0, Irecv, in, 3, MPI_INT, peer, i, WORLD, &receive);
		CALL(12, Send, out, 3, MPI_INT, peer, i, WORLD);
		CALL(0, Wait, &receive, &status);
		check(in[2] == 2 * i + peer && status.MPI_TAG == i);
		CALL(20, Isend, out, 5, MPI_INT, peer, i, WORLD, &send);
		CALL(0, Recv, in, 5, MPI_INT, MPI_ANY_SOURCE, i, WORLD, &status);
		CALL(0, Wait, &send, NO_STATUS);
		check(in[4] == 2 * i + peer && status.MPI_SOURCE == peer);
		CALL(28, Sendrecv, out, 7, MPI_INT, peer, 1, in, 7, MPI_INT, peer, 1, WORLD,
		     &status);
		CALL(4, Sendrecv_replace, out, 1, MPI_INT, peer, 2, peer, 2, WORLD, NO_STATUS);
		check(in[6] == 2 * i + peer && out[0] == in[6] && status.MPI_TAG == 1);
	}
	REPEAT {
		CALL(0, Iprobe, peer, 0, WORLD, &flag, NO_STATUS);
		check(!flag);
		CALL(0, Test, &send, &flag, NO_STATUS);
		check(flag);
		CALL(0, Testany, 1, &send, &index, &flag, NO_STATUS);
		check(index == MPI_UNDEFINED);
		CALL(0, Testsome, 1, &send, &index, in, &status);
		CALL(0, Isend, out, 5, MPI_INT, MPI_PROC_NULL, 0, WORLD, &send);
		CALL(0, Wait, &send, NO_STATUS);
	}
}

static void collectives(void)
{
	REPEAT {
		fill(i);
		CALL(0, Barrier, WORLD);
		CALL(8, Allreduce, out, in, 2, MPI_INT, MPI_SUM, WORLD);
		check(in[1] == 4 * i + 1);
		CALL(12, Reduce, out, in, 3, MPI_INT, MPI_MAX, 1, WORLD);
		check(rank == 0 || in[2] == 2 * i + 1);
		CALL(8, Gather, out, 2, MPI_INT, in, 2, MPI_INT, i % 2, WORLD);
		check(rank != i % 2 || in[3] == 2 * i + 1);
		CALL(rank ? 0 : 24, Scatter, out, 3, MPI_INT, in, 3, MPI_INT, 0, WORLD);
		check(in[2] == 2 * i);
		CALL(16, Allgather, out, 4, MPI_INT, in, 4, MPI_INT, WORLD);
		check(in[7] == 2 * i + 1);
		CALL(40, Alltoall, out, 5, MPI_INT, in, 5, MPI_INT, WORLD);
		check(in[9] == 2 * i + 1);
		CALL(4, Bcast, out, 1, MPI_INT, i % 2, WORLD);
		check(out[0] == 2 * i + i % 2);
	}
}

static void one_sided(void)
{
	MPI_Request request;
	MPI_Win window;
	int *base;

	CALL(0, Win_allocate, 64, 4, MPI_INFO_NULL, WORLD, &base, &window);
	CALL(0, Win_lock_all, 0, window);
	REPEAT {
		fill(i);
		CALL(8, Put, out, 2, MPI_INT, rank, 0, 2, MPI_INT, window);
		CALL(0, Win_flush, rank, window);
		CALL(8, Rget_accumulate, out, 2, MPI_INT, in, 2, MPI_INT, rank, 0, 2, MPI_INT,
		     MPI_SUM, window, &request);
		CALL(0, Wait, &request, NO_STATUS);
		CALL(0, Win_flush, rank, window);
		CALL(4, Fetch_and_op, out, &in[2], MPI_INT, rank, 1, MPI_SUM, window);
		CALL(0, Win_flush, rank, window);
		check(in[1] == out[0] && in[2] == 2 * out[0]);
	}
	CALL(0, Win_unlock_all, window);
	CALL(0, Win_free, &window);
}

/* Each rank sends COUNT items of TYPE to the rank OTHER of COMM. */
APART static void exchange(int count, MPI_Datatype type, int item_bytes, int other, MPI_Comm comm)
{
	CALL((long)count * item_bytes, Sendrecv, out, count, type, other, 0, in, count, type, other,
	     0, comm, NO_STATUS);
}

/* One call site sends 12 bytes to the peer REPEATS times, and then each of 0 to 63 bytes REPEATS /
 * 64 times. */
static void sizes(void)
{
	REPEAT
		exchange(3, MPI_INT, 4, peer, WORLD);
	REPEAT
		exchange(i % 64, MPI_CHAR, 1, peer, WORLD);
}

/* A new type or communicator is likely to get the handle of the last. A rank sends 8 bytes REPEATS
 * times to the peer, 12 bytes as often to itself, and then the same the other way round. */
static void handles(void)
{
	for (int turn = 0; turn < 2; turn++) {
		MPI_Datatype type;
		MPI_Comm comm;

		MPI_Type_contiguous(2 + turn, MPI_INT, &type);
		MPI_Type_commit(&type);
		REPEAT
			exchange(1, type, 8 + 4 * turn, turn ? rank : peer, WORLD);
		MPI_Type_free(&type);
		CALL(0, Comm_split, WORLD, 0, turn ? rank : peer, &comm);
		REPEAT
			exchange(3 - turn, MPI_INT, 4, peer, comm);
		CALL(0, Comm_free, &comm);
	}
}

APART static int send_with(int tag)
{
	return CALL(tag == BAD_TAG ? 0 : 4, Send, out, 1, MPI_INT, rank, tag, WORLD);
}

static void send_and_receive(void)
{
	MPI_Request request;

	CALL(0, Irecv, in, 1, MPI_INT, rank, 0, WORLD, &request);
	send_with(0);
	CALL(0, Wait, &request, NO_STATUS);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI's type */
static void handle_error(MPI_Comm *comm, int *code, ...)
{
	static int count;
	FILE *kept = expected;

	expected = NULL; /* a call inside another is not counted */
	send_and_receive();
	expected = kept;
	if (count++ % 2)
		longjmp(way_back, 1);
}

/* A cached call fails. Its handler makes the same call, and then returns or jumps out. */
static void errors(void)
{
	MPI_Errhandler handler;

	MPI_Comm_create_errhandler(handle_error, &handler);
	MPI_Comm_set_errhandler(WORLD, handler);
	for (volatile int i = 1; i <= REPEATS; i++) {
		if (i % 400 == 0 && !setjmp(way_back))
			check(send_with(BAD_TAG) != MPI_SUCCESS);
		send_and_receive();
	}
}

/* Only the rounds after the reset and after the pause are to be counted, and none of a child's. */
static void interruptions(void)
{
	FILE *kept = expected;

	for (int phase = 0; phase < 4; phase++) {
		static const int levels[] = {1, 2, 0, 1};

		if (kept)
			MPI_Pcontrol(levels[phase]);
		expected = phase % 2 ? kept : NULL;
		REPEAT
			CALL(4, Bcast, out, 1, MPI_INT, 0, MPI_COMM_SELF);
		fflush(kept);
		if (phase == 3 && fork() == 0) {
			kept = NULL;
			phase = -1;
		} else if (!kept) {
			_exit(0);
		}
	}
	wait(NULL);
}

/* Two functions share a return address. */
static void pointers(void)
{
	__typeof__(MPI_Send) *volatile functions[] = {MPI_Send, MPI_Ssend};

	for (int i = 0; i < 2 * REPEATS; i++) {
		int which = i / 400 % 2;

		expect(which ? "MPI_Ssend" : "MPI_Send", 0);
		functions[which](out, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
	}
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} cases[] = {{"messages", messages},   {"collectives", collectives},
		     {"one-sided", one_sided}, {"sizes", sizes},
		     {"handles", handles},     {"errors", errors},
		     {"pointers", pointers},   {"interruptions", interruptions}};
	char path[32];

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(WORLD, &rank);
	peer = 1 - rank;
	snprintf(path, sizeof(path), "expected.%d", rank);
	expected = fopen(path, "w");
	expect("MPI_Init", 0);
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++)
		if (strcmp(argv[1], cases[i].name) == 0)
			cases[i].run();
	expect("MPI_Finalize", 0);
	MPI_Finalize();
	return fclose(expected);
}
