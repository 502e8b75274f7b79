/* Tells whether a rank is alive, and records the time of its end in its rank file, the
 * memory-mapped file in which the rank keeps its statistics. A rank that hangs or is killed cannot
 * write down the time itself, so the watcher, a process beside the ranks (watch.h), writes it from
 * outside. A rank normally holds a flock on its file, and the kernel releases that lock when the
 * rank ends.
 *
 * These functions may take a living rank for dead, since locks are not the same on every file
 * system. So they never truncate a file: a rank that still had it mapped would die of SIGBUS. */
#pragma once

#include <stdbool.h>

#include "reporter/pipeline/node/process.h"

/* Reads the start of the file at PATH into HEAD. Returns false unless the file is a rank file of
 * the calling user, written on this host. */
bool liveness_read_head(const char *path, struct rank_head *head);

/* Returns true if the rank is known to be alive, and false if it has ended or there is no way to
 * tell. FD is the open rank file, which starts with HEAD. */
bool liveness_is_alive(int fd, const struct rank_head *head);

/* Returns whether the rank runs on this host, so that its clocks are ours. */
bool liveness_is_local(const struct rank_header *header);

/* Changes HEADER, our copy of a local rank's header, to say that the rank has ended at this moment.
 * The file is not changed. */
void liveness_end_now(struct rank_header *header);

enum liveness {
	LIVENESS_UNKNOWN, /* not a rank's file, of another host, or there is no way to tell */
	LIVENESS_ALIVE,
	LIVENESS_ENDED,
	LIVENESS_WRITE_FAILED, /* it has ended, but that could not be recorded */
};

/* Returns the liveness of the rank whose file is at PATH. HEAD gets the start of the file, unless
 * the result is LIVENESS_UNKNOWN.
 *
 * If the rank has ended, and the file does not say when, this function records the present time. To
 * save memory, it also replaces an ended rank's file by a copy without the unused space, unless the
 * file has sections for the job options `sample` or `trace`, or is in a directory that hosts share.
 * The file of a rank that never held the flock is not changed at all. */
enum liveness liveness_update_rank(const char *path, struct rank_head *head);

/* Updates the file NAME in DIRECTORY, and returns the liveness of its process. A rank file goes
 * through liveness_update_rank(). An init marker (RANK_STARTING_PREFIX) is a file that a process
 * keeps while it is in MPI_Init. If the process has died there, the marker gets the time that the
 * process spent in the call. Any other file is left alone, and gives LIVENESS_UNKNOWN.
 *
 * With WRITES_HEARTBEAT, the file of a living rank gets the present time as a sign of life, in case
 * we are killed together with the rank. */
enum liveness liveness_update(const char *directory, const char *name, bool writes_heartbeat);

/* Returns how long the process of the init marker at PATH has been in MPI_Init, or was there before
 * it died. Returns 0 if that is unknown. */
double liveness_time_in_init_s(const char *path);

/* Calls liveness_update() for each file in DIRECTORY, and returns how many processes are known to
 * be alive. Returns 0 if DIRECTORY cannot be read. */
unsigned liveness_update_all(const char *directory, bool writes_heartbeat);
