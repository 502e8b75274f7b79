/* Turns the copy of a stack into a list of return addresses, for the option `sample`. The copy, a
 * capture, comes from the sampler's signal handler. The unwinding uses libunwind's remote
 * interface, which is meant for other processes, so that all reads of memory go through us and
 * cannot fault. libunwind is optional, and loaded at run time. util/base.h explains `word`. */
#pragma once

#include "interposer/sampler/capture.h"

/* The library and the header of libunwind's remote interface for this architecture. */
#ifdef __x86_64__
#define UNWINDER_LIBRARY "libunwind-x86_64.so.8"
#define UNWINDER_HEADER "libunwind-x86_64.h"
#else
#define UNWINDER_LIBRARY "libunwind-aarch64.so.8"
#define UNWINDER_HEADER "libunwind-aarch64.h"
#endif

/* UNWINDER_FAILURE is the reason to give the user if unwinder_start() fails. */
#if __has_include(UNWINDER_HEADER)
#define UNWINDER_FAILURE UNWINDER_LIBRARY " cannot be loaded"
#else
#define UNWINDER_FAILURE "mpi-profile was built without libunwind"
#endif

enum {
	BACKTRACE_MAX_FRAMES = 128
};

/* The frames of one stack sample. */
struct backtrace {
	unsigned length; /* at least 1 */
	bool is_whole;	 /* the list reaches the outermost frame of its thread */
	/* The frames, from the innermost outwards. Each address is 1 past a byte of the instruction
	 * that was running, as a return address is. */
	word addresses[BACKTRACE_MAX_FRAMES];
};

/* Loads libunwind. Returns false if it cannot; every backtrace then has only one frame. */
bool unwinder_start(void);

/* Fills in BACKTRACE with as many frames of CAPTURE as can be unwound, which is at least the
 * interrupted one. Only the sampler's thread may call it. */
void unwinder_follow(const struct capture *capture, struct backtrace *backtrace);
