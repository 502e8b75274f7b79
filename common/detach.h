/* Starting the reporter from one of Slurm's processes, which must neither wait for it nor share
 * anything with it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/cgroup.h"

struct detached {
	pid_t pid;
	int fd; /* the other end of its standard error, a socket; -1 if it could not be started */
};

/* Runs ARGUMENTS with ENVIRONMENT as an orphan in a session of its own, in /, with every signal
 * blocked if IS_DEAF and else none. It has no descriptor of ours. Unless EXITS is NULL, it has left
 * through them when this returns, or has not been started. */
struct detached detach_start(char *const arguments[], char *const environment[],
			     bool blocks_signals, const struct cgroup_exits *exits);

/* Kills the process unless it has closed its socket, and closes our end. */
void detach_kill(struct detached process);

/* Reads from FD until it is closed, for TIMEOUT_MS at most, and returns whether it was. SAID gets
 * as much as fits, with a NUL after it. */
bool detach_await(int fd, int timeout_ms, char *said, size_t size);
