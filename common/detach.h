/* Starts a program as a daemon, by a double fork. Our SPANK plugin runs `mpi-profile` in this way,
 * so that Slurm's processes neither wait for it nor share anything with it. The only link that
 * remains is a socket, which the program has as its standard error. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/cgroup.h"

/* A process that detach_start() has started. It is not the caller's child. */
struct detached {
	pid_t pid; /* meaningless if fd is -1 */
	int fd;	   /* the caller's end of the socket; -1 if the process could not be started */
};

/* Returns a list of the FIXED_COUNT words of FIXED and the MORE_COUNT words of MORE, ending with
 * NULL. Returns NULL if memory has run out. The caller frees the list, but not its words. */
char **detach_arguments(const char *const fixed[], size_t fixed_count, size_t more_count,
			char *const more[]);

/* Executes the file ARGUMENTS[0], without searching $PATH, with ARGUMENTS and ENVIRONMENT, which
 * both end with NULL. The process has a session of its own, works in /, and has /dev/null as its
 * standard input and output. It inherits no other descriptor than the socket. If BLOCKS_SIGNALS is
 * set, it starts with every signal blocked, so that the signals which end a job do not end it too.
 * Otherwise it starts with none blocked.
 *
 * If EXITS is NULL, the process stays in the caller's cgroups. Otherwise EXITS names cgroups
 * outside the job, and the process has moved to them when this returns; if it cannot move, it is
 * not started. If only the exec fails, the result still has a socket, through which a line with the
 * reason comes. The caller closes the socket, with close() or with detach_kill(). */
struct detached detach_start(char *const arguments[], char *const environment[],
			     bool blocks_signals, const struct cgroup_exits *exits);

/* Sends SIGKILL to PROCESS, and closes the caller's end of the socket. A process that has closed
 * its own end gets no signal, because it may have ended and its pid been reused. Does nothing if
 * the process was never started. */
void detach_kill(struct detached process);

/* Reads from the socket FD until the other end is closed, for at most TIMEOUT_MS. OUTPUT, which has
 * SIZE bytes, receives what was read and a final NUL. Returns false on a timeout, and OUTPUT then
 * has what came in time. Reading also stops, with the result true, on an error or if more comes
 * than OUTPUT can hold. FD stays open. */
bool detach_await(int fd, int timeout_ms, char *output, size_t size);
