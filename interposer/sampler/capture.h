/* The signal handler, and the samples that it leaves for the sampler's thread. */
#pragma once

#include "interposer/util/base.h"

enum {
	/* glibc keeps this one to itself, for setuid(). A program can neither catch, block nor wait
	 * for it, so it loses no signal to us and never sees one of ours. */
	CAPTURE_SIGNAL = 33,
	CAPTURE_SLOTS = 48,
	CAPTURE_STACK_BYTES = 64 * 1024,
#ifdef __x86_64__
	CAPTURE_REGISTERS = 17,
	CAPTURE_SP = 7,
#else
	CAPTURE_REGISTERS = 33,
	CAPTURE_SP = 31,
#endif
	CAPTURE_IP = CAPTURE_REGISTERS - 1,
};

struct capture {
	uint32_t state;
	uint32_t in_call; /* the site, or 0 */
	unsigned resets;
	uint64_t cpu_ns;		   /* that it stands for */
	word registers[CAPTURE_REGISTERS]; /* by libunwind's numbers */
	word stack_address;
	size_t stack_bytes;
	char stack[CAPTURE_STACK_BYTES];
};

/* The CPU time between two signals to a thread. */
extern INTERNAL uint64_t capture_period_ns;
/* How often the profile has been reset. */
extern INTERNAL unsigned capture_resets;

/* The process must have started a thread. */
bool capture_start(void);

/* The sample that waits in the slot, or NULL. */
struct capture *capture_at(unsigned slot);
void capture_release(struct capture *capture);
