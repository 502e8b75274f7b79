/* Makes the environment with which our SPANK plugin, as root, starts the program `mpi-profile` on a
 * node. */
#pragma once

/* Returns an environment that has only what it takes to reach Slurm, since ours may hold variables
 * that the user chose. The result is static, and the next call overwrites it. */
char *const *launch_environment(void);

/* Returns the value of the variable NAME, or NULL if it is unset or empty. */
const char *launch_variable(const char *name);
