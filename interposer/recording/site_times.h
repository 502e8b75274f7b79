/* Keeps two more figures for each call site (an MPI function called from one place): the work, or
 * time outside MPI, that comes before its calls, and the time of its long calls by their length.
 * The first names the code in which a late rank has lost its time. With the second, the reporter
 * scales a sample of calls up to all of them. Both are in a struct rank_site_times in the rank
 * file.
 *
 * STATS is a call site's statistics. util/base.h explains HOT and INTERNAL. */
#pragma once

#include "common/rank_waiting.h"
#include "interposer/rank_file/arena.h"
#include "interposer/rank_file/threads.h"

/* How long a long call is at least. */
extern INTERNAL uint64_t site_times_long_ticks;

/* A call that has left the hot path. */
struct ended_call {
	const struct rank_call_stats *stats;
	uint64_t start_ticks, ticks;
	/* The work before it, and the line of the call site before that work, or 0. */
	uint64_t work_ticks;
	uint16_t previous_line;
	bool follows_break; /* the profile has been paused or reset, or the job suspended */
	bool is_poll;
};

/* Works out how long a long call is. It is called once, when the rank file has been made. */
void site_times_start(void);

/* Returns the figures of the call site of STATS, which must be the calling thread's own. */
HOT struct rank_site_times *site_times_of(const struct rank_call_stats *stats)
{
	return (struct rank_site_times *)stats_site(stats) - 1;
}

/* Returns the line of the call site of STATS, as common/rank_waiting.h defines it. */
HOT uint16_t site_times_line(const struct rank_call_stats *stats)
{
	return (uint16_t)(arena_offset(stats_site(stats)) / RANK_LINE_BYTES);
}

/* Returns the work between THREAD's last two timed calls. The second, at STATS, must just have been
 * added to THREAD, and have ended at END_TICKS. This counts the thread's work, and not its time,
 * because untimed calls may lie in between. */
HOT int64_t site_times_take_work(const struct rank_thread *thread,
				 const struct rank_call_stats *stats, uint64_t end_ticks)
{
	struct hot_state *state = hot_state_of(thread);
	uint64_t before_ticks = state->work_clock_ticks;

	state->work_clock_ticks = end_ticks - thread->mpi_ticks;
	state->previous_stats = stats;
	return (int64_t)(state->work_clock_ticks - before_ticks);
}

/* Adds a call of TICKS that has left the hot path to the figures of STATS, and returns what is
 * known of it. The call must just have been added to THREAD. */
struct ended_call site_times_add(const struct rank_thread *thread,
				 const struct rank_call_stats *stats, uint64_t ticks);

/* Notes that measuring has begun or resumed at NOW_TICKS, so that the time before is not work. */
void site_times_resume(uint64_t now_ticks);

/* Zeroes the figures of STATS, which must be the calling thread's own. */
void site_times_clear(const struct rank_call_stats *stats);
