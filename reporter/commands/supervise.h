/* Runs the user's command for `mpi-profile run`, in such a way that our being in between changes
 * nothing for the command or for its caller. */
#pragma once

#include <stdbool.h>

/* A function that is called a few times a second while the command runs, and once afterwards. If it
 * returns true, the command gets SIGTERM, and some seconds later SIGKILL. */
typedef bool supervise_check(void *data);

/* Runs COMMAND with ENVIRONMENT, and returns the command's status as from waitpid(). Both lists end
 * with NULL. A command that cannot be run gets a message, and ends as in a shell: with 127 if it is
 * not found, and else with 126. CHECK is called with DATA, and may be NULL.
 *
 * Meanwhile, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2 and SIGALRM are forwarded if other
 * processes send them to us; the terminal's signals reach the command by themselves. These signals
 * stay blocked afterwards, so that a second Ctrl-C cannot kill us before we have printed the
 * report. SIGPIPE and SIGXFSZ stay ignored, so that a failed write of ours cannot replace the
 * command's status. */
int supervise(char *const command[], char *const environment[], supervise_check *check, void *data);

/* Lets us end as the command did. If WAIT_STATUS holds an exit status, this function returns that
 * status, for main() to exit with. If WAIT_STATUS holds a signal, this function kills us with that
 * signal. We dump no core, since ours would overwrite the command's. */
int supervise_mirror_exit(int wait_status);
