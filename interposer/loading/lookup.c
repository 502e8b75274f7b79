#include "interposer/loading/lookup.h"

#include <string.h>

#include "interposer/loading/loader.h"
#include "interposer/util/complain.h"
#include "interposer/util/system.h"

enum {
	ORIGIN_SLOT_BITS = 10
};

const void *live_library;
void *live_functions[C_ENTRY_COUNT];

/* Targets that hold for every caller and for ever. */
static struct target permanent_targets[ENTRY_COUNT];

/* Any other target depends on the caller, as when Python has loaded a solver with a serial stub
 * beside a real MPI. It holds until some module is unloaded. */
static struct remembered {
	uint64_t origin;
	unsigned long long unload_count;
	struct target target;
} remembered_targets[1 << ORIGIN_SLOT_BITS];

/* Those of the remembered origins that lead to live_functions. */
static uint64_t live_origins[1 << ORIGIN_SLOT_BITS];

/* Only a program that found our symbol with dlsym gets here. */
static int no_such_function(void)
{
	complain("a call fails", "no loaded library has that MPI function");
	return 1;
}

static bool was_loaded_before(const void *first, const void *second)
{
	struct loaded earlier;
	struct loaded later;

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
		target.function = loader_find_below(symbol, caller);
	if (!target.function)
		target.function = global;
	/* After a tail call, the caller that we see may be in another module. */
	if (!target.function)
		target.function = loader_find_anywhere(symbol);
	if (!target.function)
		return (struct target){(void *)no_such_function, NULL};
	target.library = loader_find_below(LOOKUP_LIBRARY_MARK, target.function);
	/* A preloaded profiler need not be linked against the MPI that it calls. */
	if (!target.library && target.function == global && origin_entry(origin) < C_ENTRY_COUNT)
		target.library = loader_find_global(LOOKUP_LIBRARY_MARK);
	if (target.library && !loader_is_permanent(target.library))
		*is_permanent = false;
	return target;
}

static struct remembered *slot_of(uint64_t origin)
{
	return &remembered_targets[hash_slot(origin, ORIGIN_SLOT_BITS)];
}

/* These two are called by dl_iterate_phdr, whose lock thus guards the slots. */
static int recall(struct dl_phdr_info *module, size_t size, void *data)
{
	struct remembered *wanted = data;
	const struct remembered *slot = slot_of(wanted->origin);

	wanted->unload_count = module->dlpi_subs;
	if (slot->origin == wanted->origin && slot->unload_count == wanted->unload_count)
		wanted->target = slot->target;
	return 1;
}

static int remember(struct dl_phdr_info *module, size_t size, void *data)
{
	const struct remembered *found = data;

	*slot_of(found->origin) = *found;
	return 1;
}

COLD static struct target find_target(uint64_t origin)
{
	struct target *permanent = &permanent_targets[origin_entry(origin)];
	struct remembered found = {.origin = origin};
	bool is_permanent;
	KEEP_STATE;

	dl_iterate_phdr(recall, &found);
	if (found.target.function)
		return found.target;
	found.target = resolve(origin, &is_permanent);
	if (is_permanent) {
		store_shared(permanent->library, found.target.library);
		store_shared(permanent->function, found.target.function);
	} else if (found.target.function != (void *)no_such_function) {
		dl_iterate_phdr(remember, &found);
	}
	return found.target;
}

/* Returns whether the hot path's way into the live MPI is this target's. */
static bool offer_to_hot_path(unsigned entry, struct target target)
{
	if (entry >= C_ENTRY_COUNT || !lookup_is_live(target.library))
		return false;
	if (!load_shared(live_functions[entry]))
		__sync_bool_compare_and_swap(&live_functions[entry], NULL, target.function);
	return load_shared(live_functions[entry]) == target.function;
}

struct target lookup_target(uint64_t origin)
{
	unsigned entry = origin_entry(origin);
	uint64_t *live_origin = &live_origins[hash_slot(origin, ORIGIN_SLOT_BITS)];
	struct target target = {.function = load_shared(permanent_targets[entry].function)};

	if (target.function) {
		target.library = load_shared(permanent_targets[entry].library);
		offer_to_hot_path(entry, target);
		return target;
	}
	target.library = load_shared(live_library);
	if (target.library && load_shared(*live_origin) == origin)
		return (struct target){load_shared(live_functions[entry]), target.library};
	target = find_target(origin);
	if (offer_to_hot_path(entry, target) && !lookup_is_permanent(entry))
		store_shared(*live_origin, origin);
	return target;
}

bool lookup_is_permanent(unsigned entry)
{
	return load_shared(permanent_targets[entry].function) != NULL;
}

void lookup_set_live(const void *library)
{
	static bool was_live;

	/* Since it was last live, the MPI may have been unloaded, and loaded somewhere else. */
	if (library && was_live) {
		memset(live_origins, 0, sizeof(live_origins));
		memset(live_functions, 0, sizeof(live_functions));
	}
	was_live = true;
	store_shared(live_library, library);
}
