/* Running the user's command so that our being in between changes nothing for it. */
#pragma once

/* Runs COMMAND with ENVIRONMENT, passes on the signals that other processes send us, and returns
 * its wait status. A command that cannot be run ends as in a shell, with 126 or 127. Those signals
 * stay blocked afterwards, so that a second Ctrl-C does not cost the report. */
int supervise(char *const command[], char *const environment[]);

/* Returns the exit status that WAIT_STATUS holds, or dies of the signal that it holds. */
int supervise_mirror_exit(int wait_status);
