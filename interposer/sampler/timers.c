#include "interposer/sampler/timers.h"

#include <dirent.h>
#include <signal.h>
#include <string.h>
#include <time.h>

#include "interposer/sampler/capture.h"
#include "interposer/util/system.h"

enum {
	MAX_TIMERS = 1024,
	/* A little more than 10 ms, so as not to keep step with a program that works by the
	 * clock. */
	MIN_PERIOD_NS = 10300 * 1000,
	/* One thread unwinds for all, on a CPU that some thread of the program wants too. */
	BUSY_THREADS_AT_FULL_RATE = 4,
};

static struct timer {
	pid_t thread;
	int id;
	bool is_listed;
} timers[MAX_TIMERS];
static unsigned timer_count;

/* With a first signal at a random point of the period, each one stands for a whole period. */
static void arm(const struct timer *timer)
{
	static uint64_t arm_count;
	uint64_t period_ns = capture_period_ns;
	uint64_t first_ns = 1 + (hash_slot(++arm_count, 16) * period_ns >> 16);
	struct itimerspec times = {
		.it_interval = {(time_t)(period_ns / 1000000000), (long)(period_ns % 1000000000)},
		.it_value = {(time_t)(first_ns / 1000000000), (long)(first_ns % 1000000000)},
	};

	syscall(SYS_timer_settime, timer->id, 0, &times, NULL);
}

static void set_period(unsigned busy_threads)
{
	uint64_t period_ns = MIN_PERIOD_NS;

	for (; busy_threads > BUSY_THREADS_AT_FULL_RATE; busy_threads /= 2)
		period_ns *= 2;
	if (period_ns == capture_period_ns)
		return;
	store_shared(capture_period_ns, period_ns);
	for (unsigned i = 0; i < timer_count; i++)
		arm(&timers[i]);
}

static void add_timer(pid_t thread)
{
	/* The id of the thread's CPU clock, as pthread_getcpuclockid() would work it out. */
	clockid_t clock = (clockid_t)(~(unsigned)thread << 3 | 6);
	struct sigevent event = {.sigev_signo = CAPTURE_SIGNAL, .sigev_notify = SIGEV_THREAD_ID};
	struct timer timer = {.thread = thread, .is_listed = true};

	event._sigev_un._tid = thread;
	if (timer_count == MAX_TIMERS || syscall(SYS_timer_create, clock, &event, &timer.id) < 0)
		return;
	timers[timer_count++] = timer;
	arm(&timer);
}

static void note_thread(pid_t thread)
{
	for (unsigned i = 0; i < timer_count; i++) {
		if (timers[i].thread == thread) {
			timers[i].is_listed = true;
			return;
		}
	}
	add_timer(thread);
}

/* Marks the timers of the living threads as listed, and adds the missing ones. Returns how many
 * threads there are besides our own. */
static unsigned note_threads(void)
{
	char entries[4096] __attribute__((aligned(8)));
	int fd = open(TIMERS_THREADS_PATH, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	pid_t own = (pid_t)syscall(SYS_gettid);
	unsigned count = 0;

	for (long length; (length = syscall(SYS_getdents64, fd, entries, sizeof(entries))) > 0;) {
		for (long at = 0; at < length;
		     at += ((struct dirent64 *)(entries + at))->d_reclen) {
			pid_t thread =
				parse_decimal(entries + at + offsetof(struct dirent64, d_name));

			if (thread && thread != own) {
				note_thread(thread);
				count++;
			}
		}
	}
	close(fd);
	return count;
}

static void remove_unlisted(void)
{
	for (unsigned i = timer_count; i-- > 0;) {
		if (timers[i].is_listed) {
			timers[i].is_listed = false;
			continue;
		}
		syscall(SYS_timer_delete, timers[i].id);
		timers[i] = timers[--timer_count];
	}
}

/* The first thread stays in /proc after its pthread_exit(), but the process then shows no
 * executable. */
static bool first_thread_has_ended(void)
{
	char letter;

	return readlink("/proc/self/exe", &letter, 1) < 0 && errno == ENOENT;
}

bool timers_update(unsigned busy_threads)
{
	unsigned count;

	set_period(busy_threads);
	count = note_threads();
	remove_unlisted();
	return count != 1 || !first_thread_has_ended();
}

void timers_remove(void)
{
	remove_unlisted();
}
