/* call_cost BINDING ROUNDS [CASE...] measures what a preloaded library adds to calls.
 *
 * Each round times the unit, which is two reads of the time-stamp counter; a batch of calls
 * straight to the MPI library; and the same batch as a program would make it. The rounds are short
 * and interleaved, so all three see the same machine. BINDING is a copy of the Fortran library.
 */
#include <dlfcn.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <x86intrin.h>

enum {
	CALLS = 128 * 100
};

#define TIMES_2(code) (code, code)
#define TIMES_8(code) TIMES_2(TIMES_2(TIMES_2(code)))
#define TIMES_128(code) TIMES_2(TIMES_8(TIMES_8(code)))

static double value;
static double values[64];
static double sum;
static int flag;
static MPI_Datatype derived;
static MPI_Request persistent, pending;
static MPI_Fint fortran[6];
static const char *binding;
static int rank, peer;

void mpi_send_(void *buffer, MPI_Fint *count, MPI_Fint *type, MPI_Fint *rank, MPI_Fint *tag,
	       MPI_Fint *comm, MPI_Fint *error);

/* The MPI library is the module that has a function which is not wrapped. */
static void *unwrapped(const char *name)
{
	Dl_info mpi;

	dladdr(dlsym(RTLD_NEXT, "PMPI_Initialized"), &mpi);
	return dlsym(dlopen(mpi.dli_fname, RTLD_LAZY | RTLD_NOLOAD), name);
}

#define BARE(function)                                                                             \
	static __typeof__(function) *bare_##function;                                              \
	if (!bare_##function)                                                                      \
	bare_##function = unwrapped(#function)

/* Defines NAME_bare() and NAME_wrapped(), whose loops make CALLS calls from SITES places. */
#define CASE(name, sites, repeat, function, ...)                                                   \
	static void name##_bare(void)                                                              \
	{                                                                                          \
		BARE(function);                                                                    \
		for (int i = 0; i < CALLS / (sites); i++)                                          \
			repeat(bare_##function(__VA_ARGS__));                                      \
	}                                                                                          \
	static void name##_wrapped(void)                                                           \
	{                                                                                          \
		for (int i = 0; i < CALLS / (sites); i++)                                          \
			repeat(function(__VA_ARGS__));                                             \
	}

CASE(nowhere, 1, , MPI_Send, &value, 1, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_SELF)
CASE(sendrecv, 1, , MPI_Sendrecv, &value, 1, MPI_DOUBLE, 0, 0, &sum, 1, MPI_DOUBLE, 0, 0,
     MPI_COMM_WORLD, MPI_STATUS_IGNORE)
CASE(iprobe, 1, , MPI_Iprobe, MPI_ANY_SOURCE, 0, MPI_COMM_SELF, &flag, MPI_STATUS_IGNORE)
CASE(test, 1, , MPI_Test, &pending, &flag, MPI_STATUS_IGNORE)
CASE(allreduce, 1, , MPI_Allreduce, &value, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF)
CASE(bcast, 1, , MPI_Bcast, &value, 1, MPI_DOUBLE, 0, MPI_COMM_SELF)
CASE(derived, 1, , MPI_Bcast, &value, 1, derived, 0, MPI_COMM_SELF)
CASE(varied, 1, , MPI_Bcast, values, 1 + i % 64, MPI_DOUBLE, 0, MPI_COMM_SELF)
CASE(scattered, 128, TIMES_128, MPI_Bcast, &value, 1, MPI_DOUBLE, 0, MPI_COMM_SELF)

static void persistent_bare(void)
{
	BARE(MPI_Start);
	BARE(MPI_Wait);
	for (int i = 0; i < CALLS / 2; i++) {
		bare_MPI_Start(&persistent);
		bare_MPI_Wait(&persistent, MPI_STATUS_IGNORE);
	}
}

static void persistent_wrapped(void)
{
	for (int i = 0; i < CALLS / 2; i++) {
		MPI_Start(&persistent);
		MPI_Wait(&persistent, MPI_STATUS_IGNORE);
	}
}

/* One message to the rank itself in four calls, on a communicator whose ranks need translating. */
#define EXCHANGE(receive, send, wait)                                                              \
	for (int i = 0; i < CALLS / 4; i++) {                                                      \
		MPI_Request requests[2];                                                           \
                                                                                                   \
		receive(&sum, 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &requests[0]);                   \
		send(&value, 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &requests[1]);                    \
		wait(&requests[0], MPI_STATUS_IGNORE);                                             \
		wait(&requests[1], MPI_STATUS_IGNORE);                                             \
	}

static void exchange_bare(void)
{
	BARE(MPI_Irecv);
	BARE(MPI_Isend);
	BARE(MPI_Wait);
	EXCHANGE(bare_MPI_Irecv, bare_MPI_Isend, bare_MPI_Wait)
}

static void exchange_wrapped(void)
{
	EXCHANGE(MPI_Irecv, MPI_Isend, MPI_Wait)
}

/* One message to the rank itself, of which only the blocking end is the call to be measured. */
#define MESSAGE(post, peer_buffer, call)                                                           \
	BARE(post);                                                                                \
	BARE(MPI_Wait);                                                                            \
	for (int i = 0; i < CALLS; i++) {                                                          \
		MPI_Request request;                                                               \
                                                                                                   \
		bare_##post(peer_buffer, 1, MPI_DOUBLE, rank, 0, MPI_COMM_WORLD, &request);        \
		call;                                                                              \
		bare_MPI_Wait(&request, MPI_STATUS_IGNORE);                                        \
	}

static void send_bare(void)
{
	BARE(MPI_Send);
	MESSAGE(MPI_Irecv, &sum, bare_MPI_Send(&value, 1, MPI_DOUBLE, rank, 0, MPI_COMM_WORLD))
}

static void send_wrapped(void)
{
	MESSAGE(MPI_Irecv, &sum, MPI_Send(&value, 1, MPI_DOUBLE, rank, 0, MPI_COMM_WORLD))
}

static void receive_bare(void)
{
	BARE(MPI_Recv);
	MESSAGE(MPI_Isend, &value,
		bare_MPI_Recv(&sum, 1, MPI_DOUBLE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE))
}

static void receive_wrapped(void)
{
	MESSAGE(MPI_Isend, &value,
		MPI_Recv(&sum, 1, MPI_DOUBLE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE))
}

/* A message to the other rank, and its answer. */
#define PING_PONG(send, receive)                                                                   \
	for (int i = 0; i < CALLS / 2; i++) {                                                      \
		if (rank == 1)                                                                     \
			receive(&sum, 1, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);  \
		send(&value, 1, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD);                              \
		if (rank == 0)                                                                     \
			receive(&sum, 1, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);  \
	}

static void ping_pong_bare(void)
{
	BARE(MPI_Send);
	BARE(MPI_Recv);
	PING_PONG(bare_MPI_Send, bare_MPI_Recv)
}

static void ping_pong_wrapped(void)
{
	PING_PONG(MPI_Send, MPI_Recv)
}

/* No profiler that times each call can be cheaper than this. */
#define CLOCKED(call) (__rdtsc(), call, __rdtsc())
#define CLOCKED_SEND(...) CLOCKED(bare_MPI_Send(__VA_ARGS__))
#define CLOCKED_RECEIVE(...) CLOCKED(bare_MPI_Recv(__VA_ARGS__))

static void ping_pong_clocked(void)
{
	BARE(MPI_Send);
	BARE(MPI_Recv);
	PING_PONG(CLOCKED_SEND, CLOCKED_RECEIVE)
}

static void send_from_fortran(__typeof__(mpi_send_) *send)
{
	for (int i = 0; i < CALLS; i++)
		send(&value, &fortran[0], &fortran[1], &fortran[2], &fortran[3], &fortran[4],
		     &fortran[5]);
}

/* The copy can be bound straight to MPI. */
static void fortran_bare(void)
{
	static __typeof__(mpi_send_) *send;

	if (!send)
		send = dlsym(dlopen(binding, RTLD_NOW | RTLD_DEEPBIND), "mpi_send_");
	send_from_fortran(send);
}

static void fortran_wrapped(void)
{
	send_from_fortran(mpi_send_);
}

static const struct {
	const char *name;
	void (*bare)(void);
	void (*wrapped)(void);
} cases[] = {
	{"ping-pong", ping_pong_bare, ping_pong_wrapped},
	{"clocked ping-pong", ping_pong_bare, ping_pong_clocked},
	{"MPI_Sendrecv, 8 bytes", sendrecv_bare, sendrecv_wrapped},
	{"MPI_Send, 8 bytes", send_bare, send_wrapped},
	{"MPI_Recv, 8 bytes", receive_bare, receive_wrapped},
	{"MPI_Send to MPI_PROC_NULL", nowhere_bare, nowhere_wrapped},
	{"MPI_Iprobe, nothing there", iprobe_bare, iprobe_wrapped},
	{"MPI_Test, nothing there", test_bare, test_wrapped},
	{"MPI_Allreduce, 8 bytes", allreduce_bare, allreduce_wrapped},
	{"MPI_Bcast, 8 bytes", bcast_bare, bcast_wrapped},
	{"MPI_Bcast, derived type", derived_bare, derived_wrapped},
	{"MPI_Bcast, 64 sizes", varied_bare, varied_wrapped},
	{"MPI_Bcast from 128 sites", scattered_bare, scattered_wrapped},
	{"MPI_Start and MPI_Wait", persistent_bare, persistent_wrapped},
	{"MPI_Irecv, Isend and Wait", exchange_bare, exchange_wrapped},
	{"MPI_Send from Fortran", fortran_bare, fortran_wrapped},
};

static void read_counter_twice(void)
{
	for (int i = 0; i < CALLS; i++)
		__asm__ volatile("rdtsc; rdtsc" ::: "rax", "rdx");
}

/* instructions.py has callgrind count each call of this function. */
__attribute__((noinline)) double ns_per_call(void (*batch)(void))
{
	struct timespec start;
	struct timespec end;

	clock_gettime(CLOCK_MONOTONIC, &start);
	batch();
	clock_gettime(CLOCK_MONOTONIC, &end);
	return ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
	       CALLS;
}

/* Without names, all but the two ping-pongs. */
static bool is_wanted(size_t index, char **names)
{
	for (char **name = names; *name; name++)
		if (strcmp(*name, cases[index].name) == 0)
			return true;
	return !names[0] && index > 1;
}

int main(int argc, char **argv)
{
	long rounds = strtol(argv[2], NULL, 10);
	long calls = 5; /* that are not in a case */
	int size;

	binding = argv[1];
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	peer = size - 1 - rank;
	MPI_Type_contiguous(1, MPI_DOUBLE, &derived);
	MPI_Type_commit(&derived);
	MPI_Send_init(&value, 1, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_SELF, &persistent);
	MPI_Irecv(values, 1, MPI_DOUBLE, 0, 1, MPI_COMM_WORLD, &pending);
	fortran[0] = 1;
	fortran[1] = MPI_Type_c2f(MPI_DOUBLE);
	fortran[2] = MPI_PROC_NULL;
	fortran[4] = MPI_Comm_c2f(MPI_COMM_SELF);
	if (rank > 0 && !freopen("/dev/null", "w", stdout))
		return 1;
	setvbuf(stdout, NULL, _IOFBF, 0);
	for (size_t c = 0; c < sizeof(cases) / sizeof(cases[0]); c++) {
		if (!is_wanted(c, argv + 3))
			continue;
		printf("\n= %s:", cases[c].name);
		for (long round = 0; round < rounds; round++, calls += CALLS) {
			double unit = ns_per_call(read_counter_twice);
			double bare = ns_per_call(cases[c].bare);

			printf(" %.2f %.2f %.2f", unit, bare, ns_per_call(cases[c].wrapped) - bare);
		}
	}
	printf("\n= calls: %ld\n", calls);
	fflush(stdout);
	MPI_Cancel(&pending);
	MPI_Finalize();
	return 0;
}
