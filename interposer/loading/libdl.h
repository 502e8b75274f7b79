/* dlopen() and its kin, without linking to them.
 *
 * glibc 2.34 moved them from libdl.so.2 into libc, under a version that an older glibc would refuse
 * to load. Needing libdl.so.2 would work everywhere, but double what we add to each process's
 * start.
 */
#pragma once

#include <dlfcn.h>

#include "interposer/util/base.h"

struct libdl {
	__typeof__(dlopen) *open;
	__typeof__(dlsym) *symbol;
	__typeof__(dlclose) *close;
	__typeof__(dlerror) *error;
};

const struct libdl *libdl(void);
