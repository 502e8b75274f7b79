/* The stack sampler's signal handler, and the captures that it leaves for the sampler's thread to
 * unwind (see sampler.h). A capture is a copy of an interrupted thread's registers and of the top
 * of its stack. The handler puts each capture in one of a fixed number of slots, and drops the
 * sample if all slots are full or MPI_Pcontrol has paused the profile. util/base.h explains
 * INTERNAL and `word`. */
#pragma once

#include "interposer/util/base.h"

enum {
	/* glibc keeps this signal to itself, for setuid(). A program can neither catch, block nor
	 * wait for it, so it loses no signal to us and never sees one of ours. */
	CAPTURE_SIGNAL = 33,
	CAPTURE_SLOTS = 48,
	CAPTURE_STACK_BYTES = 64 * 1024,
#ifdef __x86_64__
	/* The number of registers, and the indexes of the stack and instruction pointers. */
	CAPTURE_REGISTERS = 17,
	CAPTURE_SP = 7,
#else
	CAPTURE_REGISTERS = 33,
	CAPTURE_SP = 31,
#endif
	CAPTURE_IP = CAPTURE_REGISTERS - 1,
};

/* One stack sample that is yet to be unwound. */
struct capture {
	uint32_t state; /* whether the slot is free, being filled or full */
	/* The offset of the struct rank_site of the MPI call in progress, or 0 outside MPI. */
	uint32_t in_call;
	unsigned resets;		   /* capture_resets at the time of the sample */
	uint64_t cpu_ns;		   /* the CPU time that the sample stands for */
	word registers[CAPTURE_REGISTERS]; /* by libunwind's numbers */
	word stack_address;		   /* where the copy in `stack` came from */
	size_t stack_bytes;		   /* how much could be copied; may be 0 */
	char stack[CAPTURE_STACK_BYTES];
};

/* The CPU time between two signals to a thread. timers.c sets it. */
extern INTERNAL uint64_t capture_period_ns;

/* How often MPI_Pcontrol has reset the profile. Captures from before a reset are dropped. */
extern INTERNAL unsigned capture_resets;

/* Allocates the slots, and installs our handler in front of glibc's own. Every CAPTURE_SIGNAL that
 * is not from a timer is passed on to glibc's handler. glibc installs its handler when the first
 * thread is created, so the process must have created a thread. Returns false if there is no
 * memory, glibc's handler is missing, or ours cannot be installed. */
bool capture_start(void);

/* Returns the capture that waits in SLOT, which is less than CAPTURE_SLOTS, or NULL if there is
 * none. Only the sampler's thread may call it. */
struct capture *capture_at(unsigned slot);

/* Frees the slot of a CAPTURE that capture_at() has returned. */
void capture_release(struct capture *capture);
