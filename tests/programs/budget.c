/* budget PATTERN [NUMBER]: a job with one known use of its CPUs. It takes STEPS steps of about 100
 * ms, each of which ends in a sum over all ranks. The patterns are in the table at the end.
 *
 * Work is measured in the CPU time of its thread, so that it takes longer if the thread is starved.
 * Each rank prints a line of JSON with what it has measured itself: its elapsed time, the time in
 * the part that the pattern is about, its CPU time, the bytes that it has read or written, and
 * the time in files that the kernel has hidden. */
#include <fcntl.h>
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define STEP_S 0.1

enum {
	STEPS = 20,
	MIB = 1 << 20,
	MESSAGE_BYTES = 16 * MIB,
};

static int rank, size, step, number;
static double part_s, file_cpu_s;
static long long io_bytes;
static char buffer[2][MESSAGE_BYTES];

static double now_s(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Reading a CPU clock is a system call, so most of the time must pass between the readings. */
static void work(double seconds)
{
	for (double end_s = now_s(CLOCK_THREAD_CPUTIME_ID) + seconds;
	     now_s(CLOCK_THREAD_CPUTIME_ID) < end_s;)
		for (volatile int i = 0; i < 500000; i++)
			;
}

static void computes(void)
{
	work(STEP_S);
}

static void sleeps(void)
{
	work(0.2 * STEP_S);
	part_s -= now_s(CLOCK_MONOTONIC);
	usleep((unsigned)(0.8e6 * STEP_S));
	part_s += now_s(CLOCK_MONOTONIC);
}

static void sleeps_unevenly(void)
{
	usleep((unsigned)((rank ? 0.2e6 : 1e6) * STEP_S));
}

static void shares_work(void)
{
#pragma omp parallel
	work(STEP_S / omp_get_num_threads());
}

static void fills_threads(void)
{
#pragma omp parallel
	work(STEP_S);
}

static void is_mostly_serial(void)
{
	part_s -= now_s(CLOCK_MONOTONIC);
	work(0.9 * STEP_S);
	part_s += now_s(CLOCK_MONOTONIC);
#pragma omp parallel
	work(0.1 * STEP_S);
}

static void *work_to_the_end(void *unused)
{
	work(STEPS * STEP_S / number);
	return NULL;
}

/* The threads have ended by MPI_Finalize. */
static void joins_threads(void)
{
	pthread_t threads[16];

	for (int i = 0; step == 0 && i < number; i++)
		pthread_create(&threads[i], NULL, work_to_the_end, NULL);
	for (int i = 0; step == 0 && i < number; i++)
		pthread_join(threads[i], NULL);
}

/* Returns how long the thread has been ready to run without getting a CPU. */
static double starved_s(void)
{
	FILE *file = fopen("/proc/thread-self/schedstat", "r");
	char text[128];

	if (!file || !fgets(text, sizeof(text), file))
		abort();
	fclose(file);
	return 1e-9 * strtod(strchr(text, ' '), NULL);
}

/* The file is in the current directory, and has no name. A thread that a disk has woken must wait
 * for a CPU, and that is not time in files. */
static void use_file(int flags, size_t piece_bytes, int reads)
{
	char name[] = "scratch.XXXXXX";
	int fd = mkostemp(name, flags);
	double start_s;

	if (fd < 0 || unlink(name) < 0 || (reads && ftruncate(fd, (off_t)piece_bytes) < 0))
		abort();
	part_s += starved_s();
	file_cpu_s -= now_s(CLOCK_THREAD_CPUTIME_ID);
	for (start_s = now_s(CLOCK_MONOTONIC); now_s(CLOCK_MONOTONIC) < start_s + 0.8 * STEP_S;)
		io_bytes += reads ? pread(fd, buffer[0], piece_bytes, 0)
				  : pwrite(fd, buffer[0], piece_bytes, 0);
	part_s += now_s(CLOCK_MONOTONIC) - start_s - starved_s();
	file_cpu_s += now_s(CLOCK_THREAD_CPUTIME_ID);
	close(fd);
}

static double system_s(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return (double)usage.ru_stime.tv_sec + 1e-6 * (double)usage.ru_stime.tv_usec;
}

/* The kernel tells its own time from the program's by sampling. It misses many of the short bursts
 * between waits for a fast disk, and counts them as the program's, so no profiler can see them. */
static double hidden_s(double start_system_s)
{
	double missing_s = file_cpu_s - (system_s() - start_system_s);

	return missing_s > 0 ? missing_s : 0;
}

/* These writes wait for the disk. */
static void all_write(void)
{
	work(0.2 * STEP_S);
	use_file(O_DSYNC, 4096, 0);
}

static void root_writes(void)
{
	work(0.2 * STEP_S);
	if (rank == 0)
		use_file(O_DSYNC, 4096, 0);
}

/* These reads come from the page cache, and take CPU time in the kernel. */
static void all_read(void)
{
	work(0.2 * STEP_S);
	use_file(0, MIB, 1);
}

static void writes_little(void)
{
	int fd = open("/dev/null", O_WRONLY);

	work(STEP_S);
	io_bytes += write(fd, buffer[0], MIB);
	close(fd);
}

static void exchange(int count)
{
	part_s -= now_s(CLOCK_MONOTONIC);
	for (int i = 0; i < count; i++)
		MPI_Sendrecv(buffer[0], MESSAGE_BYTES, MPI_BYTE, (rank + 1) % size, 0, buffer[1],
			     MESSAGE_BYTES, MPI_BYTE, (rank + size - 1) % size, 0, MPI_COMM_WORLD,
			     MPI_STATUS_IGNORE);
	part_s += now_s(CLOCK_MONOTONIC);
}

static void exchanges(void)
{
	work(0.3 * STEP_S);
	exchange(4);
}

static void take_memory(void)
{
	if (step == 0 && mmap(NULL, (size_t)number * MIB, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) == MAP_FAILED)
		abort();
}

static void all_take_memory(void)
{
	work(STEP_S);
	take_memory();
}

static void root_takes_memory(void)
{
	work(STEP_S);
	if (rank == 0)
		take_memory();
}

static int is_time_to_fail(void)
{
	work(STEP_S / 2);
	return rank == 1 && step == STEPS / 2;
}

static void gets_signal(void)
{
	if (is_time_to_fail() && signal(number, SIG_DFL) != SIG_ERR)
		raise(number);
}

static void exits(void)
{
	if (is_time_to_fail())
		exit(number);
}

static void aborts(void)
{
	if (is_time_to_fail())
		exit(MPI_Abort(MPI_COMM_WORLD, number));
}

/* After STEPS steps, it creates the file "ready". */
static void never_ends(void)
{
	for (step = 0;; step++) {
		all_take_memory();
		MPI_Barrier(MPI_COMM_WORLD);
		if (step == STEPS && rank == 0)
			close(creat("ready", 0666));
	}
}

static const struct {
	const char *name;
	void (*take_step)(void);
} patterns[] = {
	{"computes", computes},
	{"sleeps", sleeps},
	{"sleeps-unevenly", sleeps_unevenly},
	{"shares-work", shares_work},
	{"fills-threads", fills_threads},
	{"is-mostly-serial", is_mostly_serial},
	{"joins-threads", joins_threads}, /* NUMBER threads */
	{"all-write", all_write},
	{"root-writes", root_writes},
	{"all-read", all_read},
	{"writes-little", writes_little},
	{"exchanges", exchanges},
	{"all-take-memory", all_take_memory},	  /* NUMBER MiB each */
	{"root-takes-memory", root_takes_memory}, /* NUMBER MiB */
	{"gets-signal", gets_signal},		  /* rank 1 gets the signal NUMBER */
	{"exits", exits},			  /* rank 1 exits with NUMBER */
	{"aborts", aborts},			  /* rank 1 aborts with NUMBER */
	{"never-ends", never_ends},		  /* each rank takes NUMBER MiB */
};

int main(int argc, char **argv)
{
	void (*take_step)(void) = NULL;
	double start_s, start_cpu_s, start_system_s;
	int provided, sum;

	for (size_t i = 0; argc > 1 && i < sizeof(patterns) / sizeof(*patterns); i++)
		if (strcmp(argv[1], patterns[i].name) == 0)
			take_step = patterns[i].take_step;
	if (!take_step)
		return 2;
	number = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 1;
	MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
	start_s = now_s(CLOCK_MONOTONIC);
	start_cpu_s = now_s(CLOCK_PROCESS_CPUTIME_ID);
	start_system_s = system_s();
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	for (step = 0; step < STEPS; step++) {
		take_step();
		MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
	}
	printf("{\"rank\": %d, \"elapsed\": %f, \"part\": %f, \"cpu\": %f, \"bytes\": %lld, "
	       "\"hidden\": %f}\n",
	       rank, now_s(CLOCK_MONOTONIC) - start_s, part_s,
	       now_s(CLOCK_PROCESS_CPUTIME_ID) - start_cpu_s, io_bytes, hidden_s(start_system_s));
	fflush(stdout);
	MPI_Finalize();
	return 0;
}
