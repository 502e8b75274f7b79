/* Builds the environment in which `mpi-profile run` starts the user's command. In a Slurm job with
 * --mpi-profile, the plugin sets the same variables instead. */
#pragma once

/* Returns our environment, with the variables that make a command's ranks preload LIBRARY and put
 * their rank files in DIRECTORY. OPTIONS is the list from --opts, and may be empty. The caller
 * frees the result with g_strfreev().
 *
 * WATCHER is NULL if all ranks run on this host. If other hosts share DIRECTORY, it is the path of
 * mpi-profile, which the ranks start on each host to note when they end. srun and Open MPI are then
 * also told to pass the variables on, for which a file is written into DIRECTORY. */
char **run_environment(const char *library, const char *directory, const char *options,
		       const char *watcher);
