/* How the MPI time of the thread that started MPI grows over the run. */
#pragma once

#include "common/rank_file.h"
#include "interposer/util/base.h"

/* THREAD is that thread's record. Call with the arena's lock. */
void timeline_start(const struct rank_thread *thread);

/* Any THREAD has ended a call of so many TICKS, and has passed its next_update_ticks. */
COLD void timeline_update(struct rank_thread *thread, uint64_t ticks);

/* Any THREAD starts again from no time in MPI. */
void timeline_clear(struct rank_thread *thread);
