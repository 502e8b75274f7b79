/* A rank that hangs or is killed cannot write down the time. These do it from outside.
 *
 * They may take a living rank for dead, as the kernel's locks are not the same on every file
 * system. So they never shorten a file, which would kill a rank that has it mapped with SIGBUS. */
#pragma once

#include <stdbool.h>

#include "reporter/pipeline/node/process.h"

/* Reads the start of the rank file at PATH. Returns false unless it is one, of this host. */
bool liveness_read_head(const char *path, struct rank_head *head);

/* Whether the rank of the open file FD, which starts with HEAD, is known to be alive. */
bool liveness_is_alive(int fd, const struct rank_head *head);

/* Whether the rank's clocks are ours. */
bool liveness_is_local(const struct rank_header *header);

/* Makes a copy of a local rank's HEADER say that the rank has ended now. */
void liveness_end_now(struct rank_header *header);

enum liveness {
	LIVENESS_UNKNOWN, /* no rank file, or of another host, or there is no telling if it lives */
	LIVENESS_ALIVE,
	LIVENESS_ENDED,
	LIVENESS_WRITE_FAILED,
};

/* If the rank of the file at PATH has ended, notes that it did so now, unless that has been done.
 * In a spool, it then puts a copy of just the contents in the file's place. HEAD gets the start of
 * the file, unless it is not ours. */
enum liveness liveness_update_rank(const char *path, struct rank_head *head);

/* Stamps the rank file or RANK_STARTING_PREFIX marker NAME in DIRECTORY. */
enum liveness liveness_update(const char *directory, const char *name, bool writes_heartbeat);

/* How long the process of that marker has been, or had been, starting MPI. 0 if that is unknown. */
double liveness_time_in_init_s(const char *path);

/* Stamps each file in DIRECTORY. Returns how many ranks are alive. With NOTES_LIFE, their files are
 * told so, in case that we are killed together with them. */
unsigned liveness_update_all(const char *directory, bool writes_heartbeat);
