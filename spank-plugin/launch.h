/* Makes the arguments and the environment with which our SPANK plugin, as root, starts the program
 * `mpi-profile` on a node. */
#pragma once

#include <stddef.h>

/* Returns a list of the FIXED_COUNT words of FIXED, and then the plugin's arguments, ending with
 * NULL. Returns NULL if memory has run out. The caller frees the list, but not its words. */
char **launch_words(const char *const fixed[], size_t fixed_count, int argc, char *argv[]);

/* Returns an environment that has only what it takes to reach Slurm, since ours may hold variables
 * that the user chose. The result is static, and the next call overwrites it. */
char *const *launch_environment(void);

/* Returns the value of the variable NAME, or NULL if it is unset or empty. */
const char *launch_variable(const char *name);
