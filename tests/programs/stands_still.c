/* stands_still PATTERN [SECONDS]: after ten barriers, the ranks make no MPI call that returns, for
 * ever or for SECONDS. The patterns are in the table at the end. In most, it is the last rank that
 * keeps the others waiting. Rank 0 creates the file "ready" when the pattern begins. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
	PIECE_BYTES = 4096,
	PIECE_US = 20000
};

static int rank, size, flag;
static double length_s, end_s;
static char piece[PIECE_BYTES];

static int has_time_left(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	if (end_s == 0)
		end_s = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec + length_s;
	return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec < end_s;
}

static void look_for_message(void)
{
	MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
}

static void deadlock(void)
{
	MPI_Recv(&flag, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void mismatch(void)
{
	MPI_Allreduce(&rank, &flag, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

static void read_pipe(void)
{
	int ends[2];

	if (pipe(ends) < 0 || read(ends[0], piece, 1) < 0)
		abort();
}

static void poll_for_ever(void)
{
	while (!flag)
		look_for_message();
}

static void poll_and_sleep(void)
{
	for (; !flag; usleep(100))
		look_for_message();
}

static void finalize_early(void)
{
	exit(MPI_Finalize());
}

static void *compute_in_thread(void *unused)
{
	while (has_time_left())
		for (volatile int i = 0; i < 100000; i++)
			;
	return NULL;
}

static void compute(void)
{
	compute_in_thread(NULL);
}

static void compute_and_poll(void)
{
	for (; has_time_left(); look_for_message())
		for (volatile int i = 0; i < 5000; i++)
			;
}

static void compute_poll_and_sleep(void)
{
	for (; has_time_left(); usleep(100)) {
		for (volatile int i = 0; i < 200000; i++)
			;
		look_for_message();
	}
}

static void join_thread(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, compute_in_thread, NULL);
	pthread_join(thread, NULL);
}

static void await_child(void)
{
	if (fork() == 0) {
		compute();
		_exit(0);
	}
	wait(NULL);
}

static void write_slowly(void)
{
	int fd = creat("result", 0666);

	for (; has_time_left(); usleep(PIECE_US))
		if (write(fd, piece, PIECE_BYTES) < 0)
			abort();
	close(fd);
}

/* The test reads the FIFO slowly, so that this one call takes all the time. */
static void write_once(void)
{
	size_t size_bytes = (size_t)(length_s * 1e6 / PIECE_US + 16) * PIECE_BYTES;
	char *zeros = calloc(1, size_bytes);
	int fd = open("fifo", O_WRONLY);

	if (write(fd, zeros, size_bytes) < 0)
		abort();
	close(fd);
	free(zeros);
}

/* The kernel's counters of reading and writing leave send() and recv() out. */
static void use_socket(void)
{
	struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
	socklen_t address_bytes = sizeof(address);
	int listener = socket(AF_INET, SOCK_STREAM, 0);
	int sender = socket(AF_INET, SOCK_STREAM, 0);
	int receiver;

	if (bind(listener, (struct sockaddr *)&address, address_bytes) || listen(listener, 1) ||
	    getsockname(listener, (struct sockaddr *)&address, &address_bytes) ||
	    connect(sender, (struct sockaddr *)&address, address_bytes))
		abort();
	receiver = accept(listener, NULL, NULL);
	for (; has_time_left(); usleep(PIECE_US))
		if (send(sender, piece, PIECE_BYTES, 0) < 0 ||
		    recv(receiver, piece, PIECE_BYTES, 0) < 0)
			abort();
}

static void sleep_once(void)
{
	usleep((unsigned)(1e6 * length_s));
}

/* Unlike the rest, this one makes progress in MPI: a little, and with hardly any CPU time. */
static void take_steps(void)
{
	for (int step = 0; step < 10 * length_s; step++) {
		usleep(100000);
		MPI_Barrier(MPI_COMM_WORLD);
	}
}

enum who {
	FIRST,
	LAST,
	ALL
};

static const struct {
	const char *name;
	enum who who;
	void (*act)(void);
} patterns[] = {
	{"deadlock", ALL, deadlock},
	{"mismatch", LAST, mismatch},
	{"pipe", LAST, read_pipe},
	{"all-on-pipes", ALL, read_pipe},
	{"poll", ALL, poll_for_ever},
	{"sleepy-poll", ALL, poll_and_sleep},
	{"finalize", LAST, finalize_early},
	{"sleep", LAST, sleep_once},
	{"serial", LAST, compute},
	{"serial-root", FIRST, compute},
	{"polling-work", LAST, compute_and_poll},
	{"sleepy-work", LAST, compute_poll_and_sleep},
	{"thread", LAST, join_thread},
	{"child", LAST, await_child},
	{"write", LAST, write_slowly},
	{"one-write", LAST, write_once},
	{"socket", LAST, use_socket},
	{"steps", ALL, take_steps},
};

int main(int argc, char **argv)
{
	size_t i = 0;
	int provided;

	while (strcmp(argv[1], patterns[i].name) != 0)
		if (++i == sizeof(patterns) / sizeof(*patterns))
			return 2;
	length_s = argc > 2 ? strtod(argv[2], NULL) : 0;
	MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	for (int step = 0; step < 10; step++)
		MPI_Barrier(MPI_COMM_WORLD); /* the first ones */
	if (rank == 0)
		close(creat("ready", 0666));
	if (patterns[i].who == ALL || rank == (patterns[i].who == FIRST ? 0 : size - 1))
		patterns[i].act();
	MPI_Barrier(MPI_COMM_WORLD); /* the last one */
	if (rank == 0)
		puts("done");
	MPI_Finalize();
	return 0;
}
