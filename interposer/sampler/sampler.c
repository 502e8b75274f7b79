#include "interposer/sampler/sampler.h"

#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/utsname.h>

#include "common/process_counters.h"
#include "interposer/loading/loader.h"
#include "interposer/recording/call.h"
#include "interposer/sampler/mapped_modules.h"
#include "interposer/sampler/timers.h"
#include "interposer/sampler/tree.h"
#include "interposer/sampler/unwinder.h"
#include "interposer/util/complain.h"
#include "interposer/util/system.h"

/* Earlier kernels raise the signal of a CPU timer in the middle of a system call, which may then
 * fail with EINTR. From these versions on, they wait for the return to the program. */
#ifdef __x86_64__
#define OLDEST_LINUX "5.9"
#else
#define OLDEST_LINUX "5.16"
#endif

enum {
	WAKE_PERIOD_NS = 50 * 1000 * 1000,
	/* __NR_close_range and CLOSE_RANGE_UNSHARE. Linux 5.9 has them, but the headers that we are
	 * built with may be older. */
	SYSTEM_CALL_CLOSE_RANGE = 436,
	CLOSE_IN_NEW_TABLE = 2,
};

static struct rank_stacks *stacks; /* NULL unless we may sample */
static __typeof__(pthread_create) *create_thread;
static __typeof__(pthread_join) *join_thread;
static pthread_t sampler_thread;
static uint32_t is_running;

static int version_of(const char *release)
{
	const char *dot = strchr(release, '.');

	return 1000 * parse_decimal(release) + (dot ? parse_decimal(dot + 1) : 0);
}

static uint64_t cpu_ns_of(clockid_t clock)
{
	struct timespec used = {0};

	clock_gettime(clock, &used);
	return (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
}

static uint64_t cpu_ns_of_program(void)
{
	uint64_t own_ns = cpu_ns_of(CLOCK_THREAD_CPUTIME_ID);

	return cpu_ns_of(CLOCK_PROCESS_CPUTIME_ID) - own_ns;
}

static void process_captures(uint64_t cpu_ns)
{
	static unsigned known_resets;
	unsigned resets = load_shared(capture_resets);

	if (resets != known_resets)
		tree_clear(stacks);
	else
		stacks->cpu_ns += cpu_ns;
	known_resets = resets;
	mapped_modules_begin_batch();
	for (unsigned i = 0; i < CAPTURE_SLOTS; i++) {
		struct capture *capture = capture_at(i);
		struct backtrace backtrace;

		if (!capture)
			continue;
		if (capture->resets == resets) {
			unwinder_follow(capture, &backtrace);
			tree_add(stacks, capture, &backtrace);
		}
		capture_release(capture);
	}
}

static void *run_sampler(void *unused)
{
	uint64_t then_ns = counter_monotonic_ns();
	uint64_t then_cpu_ns = cpu_ns_of_program();
	unsigned busy_threads = 1;

	/* Take an empty table of descriptors, so that the files that this thread opens take no
	 * numbers that the program counts on. */
	if (syscall(SYSTEM_CALL_CLOSE_RANGE, 0, ~0U, CLOSE_IN_NEW_TABLE) < 0)
		return NULL;
	syscall(SYS_prctl, PR_SET_NAME, SAMPLER_THREAD_NAME);
	while (load_shared(is_running) && timers_update(busy_threads)) {
		uint64_t cpu_ns;
		uint64_t now_ns;

		syscall(SYS_futex, &is_running, FUTEX_WAIT_PRIVATE, true,
			&(struct timespec){.tv_nsec = WAKE_PERIOD_NS});
		now_ns = counter_monotonic_ns();
		cpu_ns = cpu_ns_of_program();
		cpu_ns = cpu_ns > then_cpu_ns ? cpu_ns - then_cpu_ns : 0;
		busy_threads = (unsigned)(cpu_ns / (now_ns - then_ns + 1));
		process_captures(cpu_ns);
		then_ns = now_ns;
		then_cpu_ns += cpu_ns;
	}
	timers_remove();
	process_captures(0);
	return NULL;
}

/* The thread starts with all signals blocked, so that it gets none of the program's. */
static bool start_thread(void *(*work)(void *))
{
	sigset_t all;
	sigset_t usual;
	int code;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &usual);
	code = create_thread(&sampler_thread, NULL, work, NULL);
	sigprocmask(SIG_SETMASK, &usual, NULL);
	return code == 0;
}

static void *try_system_calls(void *unused)
{
	char byte = 0;

	if (syscall(SYSTEM_CALL_CLOSE_RANGE, 0, ~0U, CLOSE_IN_NEW_TABLE) < 0 ||
	    !memory_try_copy(&byte, (word)&is_running, 1) || access(TIMERS_THREADS_PATH, R_OK) < 0)
		return "this system forbids close_range, process_vm_readv or " TIMERS_THREADS_PATH;
	return NULL;
}

const char *sampler_prepare(struct rank_stacks *section, const void *library)
{
	struct utsname system;
	void *failure = NULL;

	if (uname(&system) < 0 || version_of(system.release) < version_of(OLDEST_LINUX))
		return "before Linux " OLDEST_LINUX ", it would interrupt system calls";
	create_thread = loader_find("pthread_create", library);
	join_thread = loader_find("pthread_join", library);
	/* Creating a thread also makes glibc install the signal handler that ours goes in front
	 * of. */
	if (!create_thread || !join_thread || !start_thread(try_system_calls))
		return "cannot start a thread";
	join_thread(sampler_thread, &failure);
	if (failure)
		return failure;
	if (!mapped_modules_start(section) || !tree_start(section) || !capture_start())
		return "cannot get the memory or the signal that it needs";
	if (!unwinder_start() && arena->rank == 0)
		complain("sampling without call stacks", UNWINDER_FAILURE);
	stacks = section;
	return NULL;
}

void sampler_start(void)
{
	if (!stacks)
		return;
	store_shared(is_running, true);
	if (!start_thread(run_sampler))
		store_shared(is_running, false);
}

void sampler_stop(void)
{
	if (!__atomic_exchange_n(&is_running, false, __ATOMIC_ACQ_REL))
		return;
	syscall(SYS_futex, &is_running, FUTEX_WAKE_PRIVATE, 1);
	join_thread(sampler_thread, NULL);
}

void sampler_reset(void)
{
	__atomic_fetch_add(&capture_resets, 1, __ATOMIC_RELEASE);
}
