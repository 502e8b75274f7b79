/* Keeps the timeline, which shows how a rank's time in MPI grows as the program goes on. It is a
 * struct rank_timeline in the rank file, the memory-mapped file of this rank's statistics. Only the
 * thread that started MPI has a timeline.
 *
 * Every thread calls timeline_update() all the same, to renew its deadline next_update_ticks, which
 * is at most 0.1 s ahead. A call that ends after the deadline leaves the hot path of
 * recording/call.h, so that any suspension of the job is taken off its time. util/base.h explains
 * COLD. */
#pragma once

#include "common/rank_file.h"
#include "interposer/util/base.h"

/* Adds the timeline's record to the rank file. THREAD is the record of the thread that has started
 * MPI. The caller holds arena_lock(). */
void timeline_start(struct rank_thread *thread);

/* Sets THREAD's next_update_ticks and, if THREAD has the timeline, adds the points up to the end of
 * its last call. TICKS is how long that call lasted, and the thread's last_ticks is when it ended.
 * This is called when that was at or after next_update_ticks, once the call has been added to
 * mpi_ticks. */
COLD void timeline_update(struct rank_thread *thread, uint64_t ticks);

/* Restarts THREAD's timeline, if it has one, after MPI_Pcontrol(2) has reset the thread's time in
 * MPI to 0. In any case, the thread's next call will come to timeline_update(). */
void timeline_clear(struct rank_thread *thread);

/* Makes the next call of the thread that has the timeline leave the hot path. Any thread may call
 * it. */
void timeline_expire(void);
