/* Starts a program as a daemon, by a double fork. The plugin runs `mpi-profile` in this way, so
 * that Slurm's processes neither wait for it nor share anything with it. The only link that remains
 * is a socket, which the program has as its standard error. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/cgroup.h"

/* A process that detach_start() has started. It is not the caller's child. */
struct detached {
	pid_t pid;
	int fd; /* the caller's end of the socket; -1 if the process could not be started */
};

/* Executes the file ARGUMENTS[0] with ARGUMENTS and ENVIRONMENT. The process has a session of its
 * own, works in /, and inherits no descriptor. It starts with every signal blocked if
 * BLOCKS_SIGNALS is set, and with none blocked otherwise.
 *
 * Unless EXITS is NULL, the process has left the job's cgroups through them when this returns; if
 * it cannot leave, it is not started. If only the exec fails, the result is valid, and the reason
 * comes through the socket. The caller closes the socket, or has detach_kill() do so. */
struct detached detach_start(char *const arguments[], char *const environment[],
			     bool blocks_signals, const struct cgroup_exits *exits);

/* Sends SIGKILL to PROCESS unless it has closed its end of the socket, and closes the caller's end.
 * Does nothing if the process was never started. */
void detach_kill(struct detached process);

/* Reads from the socket FD until the other end is closed, for at most TIMEOUT_MS. OUTPUT, which has
 * SIZE bytes, receives what was read and a final NUL. Returns false on a timeout. Reading also
 * stops, with the result true, on an error or if more comes than OUTPUT can hold. */
bool detach_await(int fd, int timeout_ms, char *output, size_t size);
