/* Declares the commands of mpi-profile, among which main.c chooses. Each gets the words of the
 * command line from its own name on, ending with NULL, and returns the exit status. ERROR is never
 * NULL. If a command sets it, main() prints the error, and exits with STATUS_NO_PROFILE if the code
 * is REPORTER_ERROR_NO_PROFILE, and else with STATUS_ERROR.
 *
 * Each rank keeps its statistics in a rank file on its node. When a job ends, the rank files are
 * merged into the job's profile in the store, a directory that all nodes share. A summary of one
 * line goes into the job's accounting record. */
#pragma once

#include <glib.h>

/* The exit statuses. */
enum {
	STATUS_SUCCESS,
	STATUS_ERROR,
	STATUS_NO_PROFILE /* nothing went wrong, but there is nothing to show */
};

/* These commands are for users and administrators. mpi-profile(1) describes them. */

/* Prints the report of a job, or of a saved profile. */
int command_show(char **arguments, GError **error);
/* Shows where the ranks of a running job are, or lists the running jobs. */
int command_top(char **arguments, GError **error);
/* Prints what has changed between two profiles. */
int command_diff(char **arguments, GError **error);
/* Prints how a program scales, from the profiles of jobs of several sizes. */
int command_scaling(char **arguments, GError **error);
/* Profiles a command without our SPANK plugin, and ends as that command did. */
int command_run(char **arguments, GError **error);
/* Prints a line for each job, from the summaries in accounting. */
int command_list(char **arguments, GError **error);
/* Ranks the cluster's users, programs or accounts by the core-hours lost in MPI. */
int command_site(char **arguments, GError **error);
/* Shows a user's runs over time, and marks the slower ones. */
int command_history(char **arguments, GError **error);
/* Finds the nodes that are slow across many jobs. */
int command_nodes(char **arguments, GError **error);
/* Creates the store. */
int command_init(char **arguments, GError **error);
/* Writes the profiles and summaries that an outage has left unwritten. */
int command_flush(char **arguments, GError **error);
/* Removes old profiles from the store. */
int command_prune(char **arguments, GError **error);
/* Tests the installation, and says what to fix. */
int command_check(char **arguments, GError **error);

/* The remaining commands are internal: only the profiler itself starts them, and main() has checked
 * their number of operands. */

/* Runs the checks on one compute node, for `check --nodes`. */
int command_check_node(char **arguments, GError **error);

/* Moves an ended job's data from this node to the store, and tries to merge the job's profile. */
int command_epilog(char **arguments, GError **error);

/* Notes when this node's ranks end or are suspended, until the step ends. */
int command_watch(char **arguments, GError **error);

/* Notes when this host's ranks end, in a directory of rank files that `mpi-profile run` shares
 * among hosts. */
int command_watch_host(char **arguments, GError **error);

/* Reads this node's rank files on request, for a view of a running job. */
int command_snapshot(char **arguments, GError **error);

/* Finds out whether a run whose ranks on this node are quiet has stalled, and acts on that. */
int command_stall(char **arguments, GError **error);
