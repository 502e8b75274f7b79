/* Gives access to dlopen(), dlsym(), dlclose() and dlerror() without linking to them.
 *
 * glibc 2.34 moved them from libdl.so.2 into libc, under a symbol version that an older glibc would
 * refuse to load. Linking to libdl.so.2 would work everywhere, but would double the time that this
 * preloaded library adds to the start of each process. */
#pragma once

#include <dlfcn.h>

#include "interposer/util/base.h"

/* The four functions, named without their "dl". */
struct libdl {
	__typeof__(dlopen) *open;
	__typeof__(dlsym) *symbol;
	__typeof__(dlclose) *close;
	__typeof__(dlerror) *error;
};

/* Returns the four functions, in static storage; the result is never NULL. The first call looks
 * them up, and loads libdl.so.2 if libc lacks them. Any thread may call this. */
const struct libdl *libdl(void);
