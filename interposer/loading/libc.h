/* Binds the interposer's calls to the C library itself, whatever the program has named its own
 * functions.
 *
 * If a program has a function named `flock` that does something else, the loader would bind our
 * calls to it. So the interposer imports only names that C reserves. For each other function of
 * libc, libc_stubs.S has a stub of the same name, which looks the function up in libc's own symbol
 * table when it is first called. To call a new function of libc, add it to the list there. */
#pragma once

#include "interposer/util/base.h"

/* Returns the address of the function NAME in the C library, or NULL. */
INTERNAL void *libc_find(const char *name);

/* Returns whether the C library is among the loaded modules. If it is not, no function of libc may
 * be called. The first call must come while the process has only one thread. */
bool libc_is_found(void);
