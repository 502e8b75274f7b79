/* Binds the calls of the interposer (this preloaded library) to the C library itself, whatever the
 * program has named its own functions.
 *
 * If a program has a function named `flock` that does something else, the loader would bind our
 * calls of flock() to the program's function. So the interposer imports only names that C reserves.
 * For each other function of libc, libc_stubs.S has a stub of the same name, which looks the
 * function up in libc's own symbol table when the stub is first called. To call a new function of
 * libc, add it to the list in libc_stubs.S. util/base.h explains INTERNAL. */
#pragma once

#include "interposer/util/base.h"

/* Returns the address of the function NAME in the C library, or NULL if libc lacks it or is not
 * loaded. For an IFUNC symbol, the result is the variant that its resolver picks. */
INTERNAL void *libc_find(const char *name);

/* Returns whether the C library is among the loaded modules. If it is not, no function of libc may
 * be called. The first call must come while the process has only one thread. */
bool libc_is_found(void);
