/* Starts other programs, such as Slurm's commands, through GLib's g_spawn functions. A program
 * inherits no descriptor above standard error, and reads /dev/null unless it is given a pipe.
 *
 * Two kinds of program are started elsewhere: the user's command under `mpi-profile run`, which
 * must inherit everything (commands/supervise.h), and the watcher, the daemon that notes when ranks
 * end (common/watcher.h). To run one of our own functions in a child process, see child.h. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Describes a program and how to start it. The first three members are required. */
struct subprocess {
	const char *program;	      /* looked for on our $PATH, unless it has a slash */
	const char *const *arguments; /* the words after the program's name, ending with NULL */
	char **environment;	      /* the program's whole environment */
	const char *directory;	      /* its working directory; ours if NULL */
	unsigned timeout_s;	      /* it gets SIGALRM after this time; never if 0 */
	bool has_own_session;	      /* it calls setsid(), and so has no terminal */
	bool ends_with_us;	      /* it gets SIGTERM when we die (PR_SET_PDEATHSIG) */
	int stderr_fd;		      /* see subprocess_start() */
};

/* Returns the words of FIRST and then those of SECOND, as one list. All three lists end with NULL.
 * The caller frees the list with g_free(), but not the words, which are not copied. */
const char **subprocess_join(const char *const first[], const char *const second[]);

/* Runs the program and waits for it to end. Returns false with ERROR set if it could not be run; a
 * program that runs and fails, or dies at its time limit, is no error, and shows only in
 * WAIT_STATUS.
 *
 * On success, OUTPUT gets the program's standard output, MESSAGES its standard error, and
 * WAIT_STATUS its status as from waitpid(). The caller frees the two strings with g_free(); they
 * are "" if nothing was printed. If OUTPUT is NULL, the program shares our standard output. If
 * MESSAGES is NULL, its standard error is discarded. WAIT_STATUS may be NULL too. */
bool subprocess_run(const struct subprocess *subprocess, char **output, char **messages,
		    int *wait_status, GError **error);

/* Starts the program without waiting for it, or returns false with ERROR set. OUTPUT_FD gets a pipe
 * from its standard output, and INPUT_FD, unless NULL, a pipe to its standard input. Its standard
 * error goes to the member stderr_fd, which must be set: to a descriptor of ours, or to
 * STDOUT_FILENO for the output pipe. The caller closes the pipes, and reaps PID with waitpid(). */
bool subprocess_start(const struct subprocess *subprocess, GPid *pid, int *input_fd, int *output_fd,
		      GError **error);

/* Starts the program without waiting for it, and with its output discarded, or returns false with
 * ERROR set. The caller reaps PID with waitpid(). If PID is NULL, the program is not our child. */
bool subprocess_start_silent(const struct subprocess *subprocess, GPid *pid, GError **error);
