#include "interposer/sampler/capture.h"

#include <signal.h>
#include <ucontext.h>

#include "interposer/recording/call.h"
#include "interposer/util/system.h"

enum {
	FREE,
	BEING_FILLED,
	FULL
};

enum {
	RED_ZONE_BYTES = 128 /* a function may keep saved registers below the stack pointer */
};

/* The argument of the rt_sigaction system call. glibc's sigaction() refuses our signal. */
struct kernel_action {
	void (*handler)(int, siginfo_t *, void *);
	unsigned long flags;
	void (*restorer)(void);
	uint64_t mask;
};

uint64_t capture_period_ns;
unsigned capture_resets;

static struct capture *captures;
static struct kernel_action of_glibc;

static void copy_registers(word registers[CAPTURE_REGISTERS], const mcontext_t *machine)
{
#ifdef __x86_64__
	static const uint8_t order[CAPTURE_REGISTERS] = {
		REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
		REG_R9,	 REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};

	for (unsigned i = 0; i < CAPTURE_REGISTERS; i++)
		registers[i] = (word)machine->gregs[order[i]];
#else
	for (unsigned i = 0; i < CAPTURE_SP; i++)
		registers[i] = machine->regs[i];
	registers[CAPTURE_SP] = machine->sp;
	registers[CAPTURE_IP] = machine->pc;
#endif
}

static void fill(struct capture *capture, const siginfo_t *info, const ucontext_t *context)
{
	int error = errno;

	copy_registers(capture->registers, &context->uc_mcontext);
	capture->in_call = this_thread.record ? this_thread.record->in_call : 0;
	capture->resets = load_shared(capture_resets);
	capture->cpu_ns = load_shared(capture_period_ns) * (1 + (uint64_t)info->si_overrun);
	capture->stack_address = capture->registers[CAPTURE_SP] - RED_ZONE_BYTES;
	capture->stack_bytes =
		memory_try_copy(capture->stack, capture->stack_address, sizeof(capture->stack));
	errno = error;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
	if (info->si_code != SI_TIMER) {
		of_glibc.handler(number, info, context);
		return;
	}
	for (unsigned i = 0; i < CAPTURE_SLOTS && load_shared(recording); i++) {
		if (__sync_bool_compare_and_swap(&captures[i].state, FREE, BEING_FILLED)) {
			fill(&captures[i], info, context);
			store_shared(captures[i].state, FULL);
			return;
		}
	}
}

bool capture_start(void)
{
	struct kernel_action ours;

	captures = pages_allocate(CAPTURE_SLOTS * sizeof(*captures));
	if (!captures ||
	    syscall(SYS_rt_sigaction, CAPTURE_SIGNAL, NULL, &of_glibc, sizeof(ours.mask)) < 0 ||
	    !(of_glibc.flags & SA_SIGINFO))
		return false;
	/* All signals are blocked in our handler: one of the program's that interrupted it might
	 * never return. */
	ours = (struct kernel_action){on_signal, of_glibc.flags | SA_ONSTACK | SA_RESTART,
				      of_glibc.restorer, UINT64_MAX};
	return syscall(SYS_rt_sigaction, CAPTURE_SIGNAL, &ours, NULL, sizeof(ours.mask)) == 0;
}

struct capture *capture_at(unsigned slot)
{
	return load_shared(captures[slot].state) == FULL ? &captures[slot] : NULL;
}

void capture_release(struct capture *capture)
{
	store_shared(capture->state, FREE);
}
