/* Creates and finds the directories in which `mpi-profile run` has the ranks put their rank
 * files. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Returns whether COMMAND is likely to start ranks on other hosts, which then need a directory on a
 * shared file system. It guesses from the command's words, and from the variables of batch
 * systems. */
bool run_directory_must_be_shared(char *const command[]);

/* Creates a private directory named mpi-profile.XXXXXX in PARENT. Returns its absolute path, which
 * the caller frees, or NULL with ERROR set. */
char *run_directory_make(const char *parent, GError **error);

/* Returns the directory that a user means by PATH: PATH itself if it holds rank files, and
 * otherwise the newest directory in it that `run` has made. Returns NULL if there is none. The
 * caller frees the result. */
char *run_directory_find(const char *path);
