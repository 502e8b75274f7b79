/* stress SECONDS [exec]
 *
 * Does at once all that a sampler could upset, and fails on an EINTR or on a signal that is lost or
 * not its own. It ends with MPI_Finalize, or else by exec. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <mpi.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int is_over;
static __thread volatile sig_atomic_t caught;
static __thread volatile int expected;
/* In a child of a process with threads, the loader works only if no other thread was using it. */
static pthread_mutex_t loader = PTHREAD_MUTEX_INITIALIZER;

static void check(int condition, const char *what)
{
	if (!condition) {
		fprintf(stderr, "stress: %s: %s\n", what, strerror(errno));
		_exit(1);
	}
}

static void burn(int count)
{
	for (volatile int i = 0; i < count; i++)
		;
}

static void on_signal(int number)
{
	if (number != expected)
		_exit(2);
	caught++;
	burn(2000);
}

static int count_module(struct dl_phdr_info *module, size_t size, void *count)
{
	burn(500);
	++*(int *)count;
	return 0;
}

static void load(void)
{
	void *library = dlopen("libresolv.so.2", RTLD_NOW);
	int count = 0;

	check(library && dl_iterate_phdr(count_module, &count) == 0 && dlclose(library) == 0,
	      "dlopen");
}

static void load_in_turn(void)
{
	pthread_mutex_lock(&loader);
	load();
	pthread_mutex_unlock(&loader);
	usleep(50);
}

static void allocate(void)
{
	void *volatile blocks[64];

	for (size_t i = 0; i < 64; i++)
		blocks[i] = calloc(1, 1 + i * i * 100);
	for (size_t i = 0; i < 64; i++)
		free(blocks[i]);
}

static void fork_and_exec(void)
{
	int status;
	pid_t child;

	pthread_mutex_lock(&loader);
	child = fork();
	if (child == 0) {
		load();
		execl("/bin/true", "true", NULL);
		_exit(3);
	}
	pthread_mutex_unlock(&loader);
	check(waitpid(child, &status, 0) == child && status == 0, "a child");
}

/* Short sleeps, so that much of the CPU time lies in the calls themselves. */
static void sleep_in_all_ways(void)
{
	struct timespec moment = {0, 1000};
	sigset_t children;
	sigset_t all;

	/* To let in one that is pending and ignored would interrupt the call even without a
	 * sampler, which the kernel can hide only while no handler runs. docs/user/sampling.md has
	 * that limit. */
	sigemptyset(&children);
	sigaddset(&children, SIGCHLD);
	sigfillset(&all);
	check(nanosleep(&moment, NULL) == 0, "nanosleep");
	check(poll(NULL, 0, 0) == 0, "poll");
	pthread_sigmask(SIG_SETMASK, &all, NULL);
	burn(5000);
	check(ppoll(NULL, 0, &moment, &children) == 0, "ppoll");
	burn(5000);
	sigdelset(&all, SIGCHLD);
	check(sigtimedwait(&all, NULL, &moment) < 0 && errno == EAGAIN, "sigtimedwait");
}

static void raise_signals(void)
{
	int numbers[] = {SIGURG, SIGPROF, SIGALRM, SIGVTALRM, SIGUSR2, SIGRTMIN, SIGRTMAX};

	for (size_t i = 0; i < sizeof(numbers) / sizeof(*numbers); i++) {
		struct sigaction old;

		sigaction(numbers[i], &(struct sigaction){.sa_handler = on_signal}, &old);
		check(old.sa_handler == SIG_DFL || old.sa_handler == on_signal,
		      "a foreign handler");
		expected = numbers[i];
		caught = 0;
		raise(numbers[i]);
		check(caught == 1, "a lost signal");
	}
}

static void *live_briefly(void *unused)
{
	burn(100000);
	return NULL;
}

static void start_thread(void)
{
	pthread_t thread;

	check(pthread_create(&thread, NULL, live_briefly, NULL) == 0, "pthread_create");
	pthread_join(thread, NULL);
}

static void *repeat(void *task)
{
	while (!__atomic_load_n(&is_over, __ATOMIC_RELAXED))
		((void (*)(void))task)();
	return NULL;
}

int main(int argc, char **argv)
{
	void (*tasks[])(void) = {load_in_turn,	    allocate,	   fork_and_exec,
				 sleep_in_all_ways, raise_signals, start_thread};
	pthread_t threads[sizeof(tasks) / sizeof(*tasks)];
	size_t count = sizeof(tasks) / sizeof(*tasks);
	sigset_t children;
	double end_s;
	int provided;

	/* The kernel may wake any thread for one of these, and end a sigtimedwait() there. */
	sigemptyset(&children);
	sigaddset(&children, SIGCHLD);
	pthread_sigmask(SIG_BLOCK, &children, NULL);
	MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
	end_s = MPI_Wtime() + strtod(argv[1], NULL);
	for (size_t i = 0; i < count; i++)
		pthread_create(&threads[i], NULL, repeat, (void *)tasks[i]);
	while (MPI_Wtime() < end_s) {
		MPI_Barrier(MPI_COMM_SELF);
		check(usleep(100) == 0, "usleep");
	}
	__atomic_store_n(&is_over, 1, __ATOMIC_RELAXED);
	for (size_t i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	/* glibc passes this to every thread by the signal that the sampler shares. */
	check(setgid(getgid()) == 0, "setgid");
	puts("done");
	fflush(stdout);
	if (argc > 2 && strcmp(argv[2], "exec") == 0)
		execl("/bin/sh", "sh", "-c", "i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done",
		      NULL);
	MPI_Finalize();
	return 0;
}
