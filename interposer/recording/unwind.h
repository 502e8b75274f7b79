/* Unwinds the main thread's stack, by the call frame information of loading/cfi.h. The main thread
 * is the one that started MPI. This needs no library, and cannot fault, since it reads no address
 * that it has not checked. It caches what it has learnt of each return address. */
#pragma once

#include "interposer/recording/stack.h"

/* Fills in FRAMES, which has room for MAX_COUNT, with the callers of the MPI call that is ending,
 * from the innermost outwards, and returns their number. The first is the call site itself. Where
 * Python code has led to the call, its lines replace the frames from the interpreter on. The
 * modules get their records in the rank file, which takes arena_lock(). Only the main thread may
 * call this. */
unsigned unwind_callers(struct rank_frame frames[], unsigned max_count);
