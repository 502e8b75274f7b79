/* From a copy of a stack to its frames, through libunwind's interface for other processes. */
#pragma once

#include "interposer/sampler/capture.h"

#ifdef __x86_64__
#define UNWINDER_LIBRARY "libunwind-x86_64.so.8"
#define UNWINDER_HEADER "libunwind-x86_64.h"
#else
#define UNWINDER_LIBRARY "libunwind-aarch64.so.8"
#define UNWINDER_HEADER "libunwind-aarch64.h"
#endif

#if __has_include(UNWINDER_HEADER)
#define UNWINDER_FAILURE UNWINDER_LIBRARY " cannot be loaded"
#else
#define UNWINDER_FAILURE "mpi-profile was built without libunwind"
#endif

enum {
	BACKTRACE_MAX_FRAMES = 128
};

struct backtrace {
	unsigned length; /* at least 1 */
	bool is_whole;	 /* it reaches the start of its thread */
	/* From the innermost outwards, each 1 past a byte of the instruction that was running. */
	word addresses[BACKTRACE_MAX_FRAMES];
};

/* If this fails, every trail has one frame. */
bool unwinder_start(void);

void unwinder_follow(const struct capture *capture, struct backtrace *backtrace);
