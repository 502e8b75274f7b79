/* Runs the user's command for `mpi-profile run`, in such a way that our being in between changes
 * nothing for the command or for its caller. */
#pragma once

/* Runs COMMAND with ENVIRONMENT, forwards the signals that other processes send us, and returns its
 * wait status. A command that cannot be run ends as in a shell, with 126 or 127. The forwarded
 * signals stay blocked afterwards, so that a second Ctrl-C does not cost the report, and SIGPIPE
 * and SIGXFSZ stay ignored. */
int supervise(char *const command[], char *const environment[]);

/* Lets us end as the command did. If WAIT_STATUS holds an exit status, this returns it. If it holds
 * a signal, this kills us with that signal, without a core dump. */
int supervise_mirror_exit(int wait_status);
