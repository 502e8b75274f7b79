/* Keeps the rank file's timeline, which shows how the time in MPI grows over the run: see struct
 * rank_timeline. Only the thread that started MPI has one. The other threads come here too, because
 * their next_update_ticks makes any long call leave the hot path. */
#pragma once

#include "common/rank_file.h"
#include "interposer/util/base.h"

/* Adds the timeline's record to the rank file. THREAD is the record of the thread that has started
 * MPI. The caller holds the arena's lock. */
void timeline_start(const struct rank_thread *thread);

/* Sets THREAD's next_update_ticks and, if THREAD has the timeline, adds the points up to the end of
 * its last call. It is called when that call, which took TICKS, has ended at or after
 * next_update_ticks, and has been added to the thread's mpi_ticks. */
COLD void timeline_update(struct rank_thread *thread, uint64_t ticks);

/* Restarts THREAD's timeline, if it has one, after its time in MPI has been reset to 0. In any
 * case, the thread's next call will come to timeline_update(). */
void timeline_clear(struct rank_thread *thread);
