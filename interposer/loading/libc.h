/* The interposer's calls go to libc itself, whatever the program has named its own functions.
 *
 * The loader would bind a call of ours to a program's `flock`, though that moves birds. So the
 * library imports only names that C reserves. For each other function, libc_stubs.S has a stub of
 * the same name, which finds libc's own in its symbol table when it is first called. */
#pragma once

#include "interposer/util/base.h"

/* The function NAME of the C library, or NULL. */
INTERNAL void *libc_find(const char *name);

/* If not, no function of libc may be called. */
bool libc_is_found(void);
