#include "interposer/loading/lookup.h"

#include <string.h>

#include "interposer/loading/loader.h"
#include "interposer/util/complain.h"
#include "interposer/util/system.h"

enum {
	ORIGIN_SLOT_BITS = 10
};

const void *active_library;
void *active_functions[C_ENTRY_COUNT];

/* Targets that hold for every caller and for ever. */
static struct target permanent_targets[ENTRY_COUNT];

/* Any other target depends on the caller, as when Python has loaded a solver with a serial stub
 * beside a real MPI. It holds until some module is unloaded. */
static struct cached_target {
	uint64_t origin;
	unsigned long long unload_count;
	struct target target;
} cached_targets[1 << ORIGIN_SLOT_BITS];

/* The cached origins whose target is the one in active_functions. They need no lock. */
static uint64_t active_origins[1 << ORIGIN_SLOT_BITS];

/* Only a program that found our symbol with dlsym gets here. */
static int no_such_function(void)
{
	complain("a call fails", "no loaded library has that MPI function");
	return 1;
}

static bool was_loaded_before(const void *first, const void *second)
{
	struct loaded_module earlier;
	struct loaded_module later;

	return !loader_module_at(first, &earlier) || !loader_module_at(second, &later) ||
	       earlier.position < later.position;
}

static struct target resolve(uint64_t origin, bool *is_permanent)
{
	const void *caller = origin_caller(origin);
	char symbol[ENTRY_SYMBOL_BYTES];
	struct target target = {0};
	void *global;

	loader_note_start();
	entry_symbol(origin_entry(origin), symbol);
	global = loader_find_global(symbol);
	*is_permanent = global && loader_is_permanent(global);
	/* The caller was bound to its own libraries, unless a global one was there already. */
	if (!*is_permanent && !(global && was_loaded_before(global, caller)))
		target.function = loader_find_local(symbol, caller);
	if (!target.function)
		target.function = global;
	/* After a tail call, the caller that we see may be in another module. */
	if (!target.function)
		target.function = loader_find_anywhere(symbol);
	if (!target.function)
		return (struct target){(void *)no_such_function, NULL};
	target.library = loader_find_local(LOOKUP_LIBRARY_SYMBOL, target.function);
	/* A preloaded profiler need not be linked against the MPI that it calls. */
	if (!target.library && target.function == global && origin_entry(origin) < C_ENTRY_COUNT)
		target.library = loader_find_global(LOOKUP_LIBRARY_SYMBOL);
	if (target.library && !loader_is_permanent(target.library))
		*is_permanent = false;
	return target;
}

static struct cached_target *slot_of(uint64_t origin)
{
	return &cached_targets[hash_slot(origin, ORIGIN_SLOT_BITS)];
}

/* read_cache() and write_cache() run inside dl_iterate_phdr(), whose lock thus guards the cache. */
static int read_cache(struct dl_phdr_info *module, size_t size, void *data)
{
	struct cached_target *wanted = data;
	const struct cached_target *slot = slot_of(wanted->origin);

	wanted->unload_count = module->dlpi_subs;
	if (slot->origin == wanted->origin && slot->unload_count == wanted->unload_count)
		wanted->target = slot->target;
	return 1;
}

static int write_cache(struct dl_phdr_info *module, size_t size, void *data)
{
	const struct cached_target *found = data;

	*slot_of(found->origin) = *found;
	return 1;
}

COLD static struct target find_target(uint64_t origin)
{
	struct target *permanent = &permanent_targets[origin_entry(origin)];
	struct cached_target found = {.origin = origin};
	bool is_permanent;
	PRESERVE_STATE;

	dl_iterate_phdr(read_cache, &found);
	if (found.target.function)
		return found.target;
	found.target = resolve(origin, &is_permanent);
	if (is_permanent) {
		store_shared(permanent->library, found.target.library);
		store_shared(permanent->function, found.target.function);
	} else if (found.target.function != (void *)no_such_function) {
		dl_iterate_phdr(write_cache, &found);
	}
	return found.target;
}

/* Enters TARGET in active_functions, if it is in the active MPI and the first for its entry.
 * Returns whether the table has this target. */
static bool offer_to_hot_path(unsigned entry, struct target target)
{
	if (entry >= C_ENTRY_COUNT || !lookup_is_active(target.library))
		return false;
	if (!load_shared(active_functions[entry]))
		__sync_bool_compare_and_swap(&active_functions[entry], NULL, target.function);
	return load_shared(active_functions[entry]) == target.function;
}

struct target lookup_target(uint64_t origin)
{
	unsigned entry = origin_entry(origin);
	uint64_t *active_origin = &active_origins[hash_slot(origin, ORIGIN_SLOT_BITS)];
	struct target target = {.function = load_shared(permanent_targets[entry].function)};

	if (target.function) {
		target.library = load_shared(permanent_targets[entry].library);
		offer_to_hot_path(entry, target);
		return target;
	}
	target.library = load_shared(active_library);
	if (target.library && load_shared(*active_origin) == origin)
		return (struct target){load_shared(active_functions[entry]), target.library};
	target = find_target(origin);
	if (offer_to_hot_path(entry, target) && !lookup_is_permanent(entry))
		store_shared(*active_origin, origin);
	return target;
}

bool lookup_is_permanent(unsigned entry)
{
	return load_shared(permanent_targets[entry].function) != NULL;
}

void lookup_set_active(const void *library)
{
	static bool was_active;

	/* Since it was last active, the MPI may have been unloaded, and loaded at another
	 * address. */
	if (library && was_active) {
		memset(active_origins, 0, sizeof(active_origins));
		memset(active_functions, 0, sizeof(active_functions));
	}
	was_active = true;
	store_shared(active_library, library);
}
