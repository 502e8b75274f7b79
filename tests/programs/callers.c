/* callers [odd]: rank 1 waits in the library solver.c, a quarter of the time from one line and
 * three quarters from another.
 *
 * With "odd", it waits on stacks that are hard to unwind, and says when it has survived each. */
#include <alloca.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

int solver_step(void);

enum {
	STACK_BYTES = 65536
};

static int rank;

static __attribute__((noinline)) int step(int late_ms)
{
	usleep(rank ? 0 : 1000 * late_ms);
	return solver_step() + rank;
}

static void some_steps(void)
{
	for (int i = 0; i < 5; i++)
		step(4);
}

/* Returns a stack between two pages that cannot be read. */
static stack_t guarded_stack(void)
{
	char *area =
		mmap(NULL, (size_t)3 * STACK_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	mprotect(area + STACK_BYTES, STACK_BYTES, PROT_READ | PROT_WRITE);
	return (stack_t){.ss_sp = area + STACK_BYTES, .ss_size = STACK_BYTES};
}

static void in_coroutine(void (*function)(void))
{
	ucontext_t caller, coroutine;

	getcontext(&coroutine);
	coroutine.uc_stack = guarded_stack();
	coroutine.uc_link = &caller;
	makecontext(&coroutine, function, 0);
	swapcontext(&caller, &coroutine);
}

static void handler(int number)
{
	(void)number;
	some_steps();
}

static void in_handler(void)
{
	stack_t stack = guarded_stack();

	sigaltstack(&stack, NULL);
	sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK},
		  NULL);
	raise(SIGUSR1);
}

/* Its call frame information is false: the caller's frame seems to lie far beyond the stack. */
static __attribute__((noinline)) void under_false_frame(void)
{
	__asm__ volatile(".cfi_remember_state\n.cfi_def_cfa_offset 0x7ffffff0" ::: "memory");
	some_steps();
	__asm__ volatile(".cfi_restore_state" ::: "memory");
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the point */
static __attribute__((noinline)) int deep_down(int depth)
{
	volatile char *room = alloca((size_t)depth % 64 + 1);

	room[0] = (char)(depth ? deep_down(depth - 1) : (some_steps(), 0));
	return room[0];
}

#define SURVIVE(call) ((call), rank ? puts(#call) : 0)

int main(int argc, char **argv)
{
	int sum = 0;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	if (argc > 1) {
		SURVIVE(in_coroutine(some_steps));
		SURVIVE(in_handler());
		SURVIVE(under_false_frame());
		SURVIVE(in_coroutine(under_false_frame));
		SURVIVE(deep_down(5000));
	}
	for (int i = 0; argc == 1 && i < 10; i++) {
		sum += step(20); /* the short wait */
		sum += step(60); /* the long wait */
	}
	MPI_Finalize();
	return sum < 0;
}
