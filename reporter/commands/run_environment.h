/* Builds the environment in which `mpi-profile run` starts the user's command. In a Slurm job with
 * --mpi-profile, our SPANK plugin sets the same variables instead. */
#pragma once

/* Returns our environment, with the variables that make a command's ranks preload LIBRARY, which
 * intercepts their MPI calls. Each rank then keeps its statistics in a file in DIRECTORY. OPTIONS
 * is the list from --opts, or is "" or NULL for none. The caller frees the result with
 * g_strfreev().
 *
 * WATCHER is NULL if all ranks run on this host. If other hosts share DIRECTORY, WATCHER is the
 * path of mpi-profile. The ranks start that program on each host as their watcher, the process that
 * notes when they end. srun and Open MPI are then also told to pass the variables on to other
 * hosts. For Open MPI, this function writes the file open-mpi.conf into DIRECTORY. */
char **run_environment(const char *library, const char *directory, const char *options,
		       const char *watcher);
