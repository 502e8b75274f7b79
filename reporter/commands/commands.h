/* Declares the commands of mpi-profile, among which main.c chooses. Each gets the words of the
 * command line from its own name on, ending with NULL, and returns the exit status. If it sets
 * ERROR, which is never NULL, main() prints the error and takes the status from its code
 * instead. */
#pragma once

#include <glib.h>

/* The exit statuses. */
enum {
	STATUS_SUCCESS,
	STATUS_ERROR,
	STATUS_NO_PROFILE
};

/* These commands are for users and administrators. mpi-profile(1) describes them. */
int command_show(char **arguments, GError **error);
int command_top(char **arguments, GError **error);
int command_diff(char **arguments, GError **error);
int command_run(char **arguments, GError **error);
int command_list(char **arguments, GError **error);
int command_site(char **arguments, GError **error);
int command_init(char **arguments, GError **error);
int command_flush(char **arguments, GError **error);
int command_prune(char **arguments, GError **error);
int command_check(char **arguments, GError **error);

/* The remaining commands are internal: only the profiler itself starts them, and main() has checked
 * their number of operands. */

/* Runs the checks on one compute node, for `check --nodes`. */
int command_check_node(char **arguments, GError **error);

/* Moves an ended job's data from this node to the store, and tries to merge the job's profile. */
int command_epilog(char **arguments, GError **error);

/* Notes when this node's ranks end or are suspended, until the step ends. */
int command_watch(char **arguments, GError **error);

/* Notes when this host's ranks end, in a directory that `run` shares among hosts. */
int command_watch_host(char **arguments, GError **error);

/* Reads this node's rank files on request, for a view of a running job. */
int command_snapshot(char **arguments, GError **error);
