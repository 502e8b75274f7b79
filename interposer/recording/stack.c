#include "interposer/recording/stack.h"

#include <pthread.h>

#include "interposer/loading/entry.h"
#include "interposer/loading/libdl.h"
#include "interposer/loading/loader.h"
#include "interposer/util/options.h"
#include "interposer/util/system.h"

enum {
	/* Between here and the caller lie our frames, and perhaps a Fortran binding's. */
	MAX_INNER_FRAMES = 24
};

/* How many frames lay between here and the caller last time. Unwinding each one costs time. */
static THREAD_LOCAL int usual_inner_frames;

static int (*backtrace)(void **addresses, int size);
static __typeof__(pthread_setcancelstate) *set_cancel_state;

bool stack_start(const void *library)
{
	void *libunwind;

	if (options.depth == 1)
		return true;
	/* In the global scope, libunwind would take over the unwinding of exceptions, and crash. */
	libunwind = libdl()->open("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);
	set_cancel_state = loader_find("pthread_setcancelstate", library);
	if (libunwind && set_cancel_state)
		backtrace = libdl()->symbol(libunwind, "unw_backtrace");
	libdl()->error();
	if (!backtrace)
		options.depth = 1;
	return backtrace != NULL;
}

/* On AArch64, some versions of libunwind give the byte before the return address, and leave its
 * pointer authentication code in. */
HOT const void *return_address(const void *found)
{
#ifdef __aarch64__
	return (const void *)(((uintptr_t)found + 3) & ~(uintptr_t)3 & ORIGIN_ADDRESS_MASK);
#else
	return found;
#endif
}

/* Adds the caller's callers to STACK. Returns false, and adds none, if more than INNER_FRAMES lie
 * inside the caller. */
HOT bool unwind(struct stack *stack, int inner_frames)
{
	void *addresses[MAX_INNER_FRAMES + RANK_MAX_DEPTH];
	int count = backtrace(addresses, inner_frames + (int)options.depth);
	int at = 0;

	while (at < count && return_address(addresses[at]) != stack->frames[0].code)
		at++;
	if (at == count || at > inner_frames)
		return false;
	usual_inner_frames = at;
	while (++at < count && stack->depth < options.depth)
		stack->frames[stack->depth++] =
			(struct stack_frame){return_address(addresses[at]), 0};
	return true;
}

static void add_outer_frames(struct stack *stack)
{
	int cancel_state;
	PRESERVE_STATE;

	/* libunwind tries addresses by writing them to a pipe, which is a cancellation point. */
	set_cancel_state(PTHREAD_CANCEL_DISABLE, &cancel_state);
	if (!unwind(stack, usual_inner_frames))
		unwind(stack, MAX_INNER_FRAMES);
	set_cancel_state(cancel_state, &cancel_state);
}

void stack_take(struct stack *stack, const void *caller)
{
	stack->depth = 1;
	stack->is_python = false;
	stack->frames[0] = (struct stack_frame){caller, 0};
	if (options.depth > 1)
		add_outer_frames(stack);
}
