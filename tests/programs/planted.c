/* planted WORK CALLS BYTES STEPS STEP-MICROSECONDS: a program with a known cause of lost time, or
 * with none.
 *
 * In each step the ranks work, and then meet. WORK says how the work is divided, and CALLS by which
 * calls they meet, with messages of so many BYTES. The two tables below have the choices.
 *
 * The program keeps its own record of each meeting: when each rank posted its part, and from when
 * to when it was in each call that needs other ranks. Each rank writes that to the file truth.RANK,
 * from which tests/lib/true_waiting.py works out the waiting. That takes one clock, so the ranks
 * must share a machine. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define ALL (~0U)
#define ONLY(rank) (1U << (rank))

/* Makes a CALL, which must stand on one line, that needs the RANKS to have posted their parts of
 * this meeting. */
#define NEEDING(ranks, call) (begin_call(), (call), end_call(__LINE__, ranks))
enum {
	MAX_RECORDS = 1 << 21,
	MIN_SLEEP_US = 2000,
};

static int rank, size, left, right, bytes, step, steps, step_us;
static char *out, *in;
static void (*meet)(void);

/* The record of a post has the line 0. */
static struct record {
	int meeting, line;
	unsigned needed;
	double start_s, end_s;
} records[MAX_RECORDS];
static int record_count, meeting;

static double now_s(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void begin_call(void)
{
	if (record_count == MAX_RECORDS)
		abort();
	records[record_count] = (struct record){meeting, .start_s = now_s()};
}

static void end_call(int line, unsigned needed)
{
	records[record_count].end_s = now_s();
	records[record_count].line = line;
	records[record_count++].needed = needed;
}

/* Begins the next meeting. */
static void post(void)
{
	meeting++;
	begin_call();
	record_count++;
}

/* Long work is sleep, so that more ranks than CPUs do not disturb each other. */
static void work(double units)
{
	double end_s = now_s() + units * step_us / 1e6;

	if (step_us >= MIN_SLEEP_US && units > 0)
		usleep((unsigned)(units * step_us));
	while (now_s() < end_s)
		;
}

static void barrier(void)
{
	NEEDING(ALL, MPI_Barrier(WORLD));
}

static void allreduce(void)
{
	NEEDING(ALL, MPI_Allreduce(out, in, bytes, MPI_BYTE, MPI_BOR, WORLD));
}

static void alltoall(void)
{
	NEEDING(ALL, MPI_Alltoall(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, WORLD));
}

/* Halfway through the run, combining the data once takes as long as the work of all steps. */
static void combine(void *from, void *to, int *count, MPI_Datatype *type)
{
	static int has_been_slow;

	if (step == steps / 2 && !has_been_slow++)
		usleep((unsigned)(steps * step_us));
}

static void once_slow(void)
{
	static MPI_Op operation;

	if (step == 0)
		MPI_Op_create(combine, 1, &operation);
	NEEDING(ALL, MPI_Allreduce(out, in, bytes, MPI_BYTE, operation, WORLD));
}

static void bcast(void)
{
	NEEDING(ALL, MPI_Bcast(in, bytes, MPI_BYTE, 0, WORLD));
}

static void gather(void)
{
	NEEDING(ALL, MPI_Gather(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, 0, WORLD));
}

static void iallreduce(void)
{
	MPI_Request request;

	MPI_Iallreduce(out, in, bytes, MPI_BYTE, MPI_BOR, WORLD, &request);
	NEEDING(ALL, MPI_Wait(&request, MPI_STATUS_IGNORE));
}

static MPI_Comm line_of_ranks;

static void neighbours(void)
{
	unsigned both = ONLY(rank) >> 1 | ONLY(rank) << 1;
	MPI_Datatype type = MPI_BYTE;

	NEEDING(both, MPI_Neighbor_alltoall(out, bytes, type, in, bytes, type, line_of_ranks));
}

static void post_halo(MPI_Request requests[4])
{
	MPI_Irecv(in, bytes, MPI_BYTE, left, 0, WORLD, &requests[0]);
	MPI_Irecv(in + bytes, bytes, MPI_BYTE, right, 1, WORLD, &requests[1]);
	MPI_Isend(out, bytes, MPI_BYTE, left, 1, WORLD, &requests[2]);
	MPI_Isend(out, bytes, MPI_BYTE, right, 0, WORLD, &requests[3]);
}

static void waitall(void)
{
	MPI_Request requests[4];
	MPI_Status statuses[4];

	post_halo(requests);
	NEEDING(ONLY(left) | ONLY(right), MPI_Waitall(4, requests, statuses));
}

static void wait_each(void)
{
	MPI_Request requests[4];

	post_halo(requests);
	for (int i = 0; i < 4; i++)
		NEEDING(ONLY(i % 2 ? right : left), MPI_Wait(&requests[i], MPI_STATUS_IGNORE));
}

static void waitany(void)
{
	MPI_Request requests[4];
	MPI_Status status;

	post_halo(requests);
	for (int i = 0, index; i < 4; i++)
		NEEDING(ONLY(index % 2 ? right : left), MPI_Waitany(4, requests, &index, &status));
}

/* The record of a loop of polls has the negative of their line. */
static void testall(void)
{
	MPI_Request requests[4];
	MPI_Status statuses[4];

	post_halo(requests);
	begin_call();
	for (int done = 0; !done;)
		MPI_Testall(4, requests, &done, statuses);
	end_call(-(__LINE__ - 1), ONLY(left) | ONLY(right));
}

static void persistent(void)
{
	static MPI_Request requests[2];
	MPI_Status statuses[2];

	if (step == 0) {
		MPI_Recv_init(in, bytes, MPI_BYTE, left, 0, WORLD, &requests[0]);
		MPI_Ssend_init(out, bytes, MPI_BYTE, right, 0, WORLD, &requests[1]);
	}
	MPI_Startall(2, requests);
	NEEDING(ONLY(left) | ONLY(right), MPI_Waitall(2, requests, statuses));
}

static void swap(int to, int from)
{
	unsigned both = ONLY(to) | ONLY(from);
	MPI_Status status;

	NEEDING(both, MPI_Sendrecv_replace(in, bytes, MPI_BYTE, to, 0, from, 0, WORLD, &status));
}

static void sendrecv(void)
{
	swap(right, left);
}

/* As in LAMMPS, a large send waits for its receiver. The receive takes any source. */
static void send(void)
{
	MPI_Request request;

	MPI_Irecv(in, bytes, MPI_BYTE, MPI_ANY_SOURCE, 0, WORLD, &request);
	NEEDING(ONLY(right), MPI_Send(out, bytes, MPI_BYTE, right, 0, WORLD));
	NEEDING(ONLY(left), MPI_Wait(&request, MPI_STATUS_IGNORE));
}

static void probe(void)
{
	MPI_Request request;

	MPI_Isend(out, bytes, MPI_BYTE, right, 0, WORLD, &request);
	NEEDING(ONLY(left), MPI_Probe(left, 0, WORLD, MPI_STATUS_IGNORE));
	NEEDING(0, MPI_Recv(in, bytes, MPI_BYTE, left, 0, WORLD, MPI_STATUS_IGNORE));
	NEEDING(ONLY(right), MPI_Wait(&request, MPI_STATUS_IGNORE));
}

static void work_and_meet(double units)
{
	work(units);
	post();
	meet();
}

static void even(void)
{
	work_and_meet(1);
}

static void first_is_heavy(void)
{
	work_and_meet(rank == 0 ? 1 : 0.3);
}

static void rising(void)
{
	work_and_meet((rank + 1.0) / size);
}

static void in_turn(void)
{
	work_and_meet(step % size == rank ? 1 : 0.25);
}

/* All ranks draw the same numbers. */
static void at_random(void)
{
	static unsigned seed = 1;
	static int late;

	late = step % size ? (late + 1) % size : rand_r(&seed) % size;
	work_and_meet(late == rank ? 0.6 + rand_r(&(unsigned){seed + (unsigned)step}) % 80 / 100.0
				   : 0.2);
}

static void serial_start(void)
{
	work_and_meet(step == 0 && rank == 0 ? 1.5 * steps : 1);
}

static void two_faults(void)
{
	work_and_meet(step % size == rank ? 1 : 0);
	work(rank == 0 ? 1 : 0.15);
	post();
	NEEDING(ALL, MPI_Allreduce(&rank, in, 1, MPI_INT, MPI_SUM, WORLD));
}

static void two_phases(void)
{
	work_and_meet(rank == 0 ? 1 : 0.1);
	work(rank == size - 1 ? 1 : 0.1);
	post();
	NEEDING(ALL, MPI_Allreduce(&rank, in, 1, MPI_INT, MPI_MAX, WORLD));
}

/* Each rank receives, works and sends. If the ranks form a ring, the first waits for the last one's
 * previous step. */
static void pass_on(int is_ring)
{
	MPI_Status status;

	meeting += rank > 0;
	if (rank > 0 || (is_ring && step > 0))
		NEEDING(ONLY(left), MPI_Recv(in, bytes, MPI_BYTE, left, 0, WORLD, &status));
	meeting -= rank > 0;
	work(1);
	post();
	if (rank < size - 1 || (is_ring && step < steps - 1))
		NEEDING(0, MPI_Send(out, bytes, MPI_BYTE, right, 0, WORLD));
}

static void wavefront(void)
{
	pass_on(0);
	work_and_meet(0);
}

static void ring(void)
{
	pass_on(1);
}

/* Only two ranks exchange the bytes, and the others wait for them. */
static void two_exchange(void)
{
	work(1);
	post();
	if (rank < 2)
		swap(1 - rank, 1 - rank);
	post();
	barrier();
}

/* It asks for messages that never come. */
static void needless_polls(void)
{
	int found;

	for (double end_s = now_s() + step_us / 1e6; now_s() < end_s;)
		for (int i = 0; i < 100; i++)
			MPI_Iprobe(MPI_ANY_SOURCE, 7, WORLD, &found, MPI_STATUS_IGNORE);
	work_and_meet(0);
}

/* Rank 0 hands out tasks, and is idle by design. */
static void master(void)
{
	MPI_Status status;

	if (rank > 0) {
		work(1);
		MPI_Send(out, bytes, MPI_BYTE, 0, 0, WORLD);
	}
	for (int i = 1; rank == 0 && i < size; i++)
		MPI_Recv(in, bytes, MPI_BYTE, MPI_ANY_SOURCE, 0, WORLD, &status);
}

struct choice {
	const char *name;
	void (*function)(void);
};

static const struct choice works[] = {
	{"even", even},
	{"first-is-heavy", first_is_heavy},
	{"rising", rising},
	{"in-turn", in_turn},
	{"at-random", at_random},
	{"serial-start", serial_start},
	{"two-faults", two_faults},
	{"two-phases", two_phases},
	{"wavefront", wavefront},
	{"ring", ring},
	{"two-exchange", two_exchange},
	{"needless-polls", needless_polls},
	{"master", master},
	{0},
};

static const struct choice calls[] = {
	{"barrier", barrier},
	{"allreduce", allreduce},
	{"alltoall", alltoall},
	{"bcast", bcast},
	{"gather", gather},
	{"iallreduce", iallreduce},
	{"neighbours", neighbours},
	{"waitall", waitall},
	{"wait", wait_each},
	{"waitany", waitany},
	{"testall", testall},
	{"persistent", persistent},
	{"sendrecv", sendrecv},
	{"send", send},
	{"probe", probe},
	{"once-slow", once_slow},
	{0},
};

static const struct choice *choose(const struct choice *choices, const char *name)
{
	while (choices->name && strcmp(choices->name, name) != 0)
		choices++;
	if (!choices->name)
		exit(2);
	return choices;
}

static void write_truth(void)
{
	char name[32];
	FILE *file;

	snprintf(name, sizeof(name), "truth.%d", rank);
	file = fopen(name, "w");
	for (const struct record *record = records; file && record < records + record_count;
	     record++)
		fprintf(file, "%d %d %u %.9f %.9f\n", record->meeting, record->line, record->needed,
			record->start_s, record->end_s);
	if (!file || fclose(file) != 0)
		abort();
}

int main(int argc, char **argv)
{
	void (*take_step)(void);

	if (argc != 6)
		return 2;
	take_step = choose(works, argv[1])->function;
	meet = choose(calls, argv[2])->function;
	bytes = (int)strtol(argv[3], NULL, 10);
	steps = (int)strtol(argv[4], NULL, 10);
	step_us = (int)strtol(argv[5], NULL, 10);
	out = memset(malloc(8 * (size_t)bytes), 1,
		     (meet == alltoall || meet == neighbours ? 8 : 1) * (size_t)bytes);
	in = memset(malloc(8 * (size_t)bytes), 1,
		    (meet == alltoall || meet == gather ? 8 : 2) * (size_t)bytes);
	memset(records, 0,
	       sizeof(*records) * (size_t)(steps < MAX_RECORDS / 5 ? 5 * steps : MAX_RECORDS));
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(WORLD, &rank);
	MPI_Comm_size(WORLD, &size);
	left = (rank + size - 1) % size;
	right = (rank + 1) % size;
	if (meet == neighbours)
		MPI_Cart_create(WORLD, 1, &size, &(int){0}, 0, &line_of_ranks);
	for (step = 0; step < steps; step++)
		take_step();
	MPI_Finalize();
	write_truth();
	return 0;
}
