/* Tells whether the rank of a rank file is alive, and records in the file when it has ended. A rank
 * that hangs or is killed cannot write down the time itself, so the watcher (watch.h) does it from
 * outside. A rank normally holds a flock on its file, which the kernel releases when it ends.
 *
 * These functions may take a living rank for dead, since locks are not the same on every file
 * system. So they never shorten a file, which would kill a rank that has it mapped with SIGBUS. */
#pragma once

#include <stdbool.h>

#include "reporter/pipeline/node/process.h"

/* Reads the start of the file at PATH into HEAD. Returns false unless it is a rank file of the
 * calling user, written on this host. */
bool liveness_read_head(const char *path, struct rank_head *head);

/* Returns whether the rank is known to be alive. FD is its open file, which starts with HEAD. */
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

/* Returns the liveness of the rank whose file is at PATH. If the rank has ended, and the file does
 * not say when, it records the present time. To save memory, it then replaces the file by a copy
 * without the unused space, unless the file has sections for `sample` or `trace`, or is in a
 * directory that hosts share. HEAD gets the start of the file, unless the result is
 * LIVENESS_UNKNOWN. */
enum liveness liveness_update_rank(const char *path, struct rank_head *head);

/* Updates the file NAME in DIRECTORY, and returns the liveness of its process. A rank file goes
 * through liveness_update_rank(). An init marker (RANK_STARTING_PREFIX) whose process has died in
 * MPI_Init gets the time that the process spent there. Other files are ignored.
 *
 * With WRITES_HEARTBEAT, the file of a living rank gets the present time as a sign of life, in case
 * we are killed together with the rank. */
enum liveness liveness_update(const char *directory, const char *name, bool writes_heartbeat);

/* Returns how long the process of the init marker at PATH has been in MPI_Init, or was there before
 * it died. Returns 0 if that is unknown. */
double liveness_time_in_init_s(const char *path);

/* Calls liveness_update() for each file in DIRECTORY, and returns how many processes are alive. */
unsigned liveness_update_all(const char *directory, bool writes_heartbeat);
