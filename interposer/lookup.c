#include "interposer/lookup.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>

#include "interposer/call.h"
#include "interposer/complain.h"

void *next_functions[CALL_COUNT];

static bool is_ours(const void *address)
{
	Dl_info theirs;
	Dl_info ours;

	return dladdr(address, &theirs) && dladdr(next_functions, &ours) &&
	       theirs.dli_fbase == ours.dli_fbase;
}

/* Looks in the module loaded from PATH and in the libraries that it needs. */
static void *find_below_path(const char *name, const char *path)
{
	void *module = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
	void *symbol = module ? dlsym(module, name) : NULL;

	if (module)
		dlclose(module);
	return symbol && !is_ours(symbol) ? symbol : NULL;
}

static void *find_below_address(const char *name, const void *address)
{
	Dl_info module;

	return dladdr(address, &module) ? find_below_path(name, module.dli_fname) : NULL;
}

struct nth_module {
	unsigned to_skip;
	char path[PATH_MAX];
};

static int copy_nth_path(struct dl_phdr_info *module, size_t size, void *data)
{
	struct nth_module *nth = data;

	(void)size;
	if (nth->to_skip-- > 0)
		return 0;
	snprintf(nth->path, sizeof(nth->path), "%s", module->dlpi_name);
	return 1;
}

static void *find_anywhere(const char *name)
{
	/* One walk for each module, because dlopen during a walk can deadlock. */
	for (unsigned n = 0;; n++) {
		struct nth_module nth = {.to_skip = n};
		void *symbol;

		if (!dl_iterate_phdr(copy_nth_path, &nth))
			return NULL;
		symbol = nth.path[0] ? find_below_path(name, nth.path) : NULL;
		if (symbol)
			return symbol;
	}
}

/* Only a program that probes for MPI through a weak symbol gets here: it finds ours. */
static int no_such_function(void)
{
	complain("the program called MPI, but no MPI library is loaded");
	return 1;
}

void *lookup_next_function(enum call_id id, const void *caller)
{
	int saved_errno = errno;
	void *next = dlsym(RTLD_NEXT, call_names[id]);

	/* An MPI that came in through dlopen, as Python's does, is outside the global scope. */
	if (!next)
		next = find_below_address(call_names[id], caller);
	if (!next)
		next = find_anywhere(call_names[id]);
	/* Once calls are recorded, the hot path relies on finding something here. Until then, the
	 * program may yet load its MPI. */
	if (!next && __atomic_load_n(&recording, __ATOMIC_RELAXED))
		next = (void *)no_such_function;
	__atomic_store_n(&next_functions[id], next, __ATOMIC_RELAXED);
	errno = saved_errno;
	return next ? next : (void *)no_such_function;
}

void *lookup_symbol(const char *name, const void *within)
{
	/* The global scope comes first: a program holds its own copies of Open MPI's objects. */
	void *symbol = dlsym(RTLD_DEFAULT, name);

	if (!symbol)
		symbol = find_below_address(name, within);
	dlerror(); /* the program must not find our failed look-up there */
	return symbol;
}
