/* Creates and finds the directories in which `mpi-profile run` has the ranks put their rank files.
 * A rank file is the file in which one rank keeps its statistics, and has nothing to do with Open
 * MPI's rankfile. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Returns whether COMMAND is likely to start ranks on other hosts, which then need a directory on a
 * shared file system. It guesses from the command's words, such as srun or --hostfile, and from the
 * variables of batch systems, such as SLURM_JOB_ID. COMMAND ends with NULL. */
bool run_directory_must_be_shared(char *const command[]);

/* Creates a directory named mpi-profile.XXXXXX, with mode 0700, in PARENT, which must exist.
 * Returns the new directory's absolute path, which the caller frees with g_free(), or NULL with
 * ERROR set. */
char *run_directory_make(const char *parent, GError **error);

/* Returns the directory of rank files that a user means by naming the directory PATH. That is PATH
 * itself if it holds rank files, and otherwise its most recently modified subdirectory named
 * mpi-profile.*. Returns NULL if there is neither, or PATH cannot be read. The caller frees the
 * result with g_free(). */
char *run_directory_find(const char *path);
