#include "interposer/recording/sites.h"

#include <string.h>

#include "interposer/messages/instances.h"
#include "interposer/messages/peers.h"
#include "interposer/rank_file/modules.h"
#include "interposer/rank_file/sizes.h"
#include "interposer/rank_file/threads.h"
#include "interposer/rank_file/timeline.h"
#include "interposer/recording/callers.h"
#include "interposer/recording/excerpts.h"
#include "interposer/recording/sampled_timing.h"
#include "interposer/util/system.h"

enum {
	MAX_SITES_OF_THREAD = SITE_INDEX_SLOTS / 4 * 3
};

_Static_assert(RANK_FILE_MAX_BYTES / RANK_LINE_BYTES <= UINT16_MAX,
	       "the index can name every line");
_Static_assert(FUNCTION_NAME_BYTES + 2 <= sizeof(((struct rank_site *)0)->name), "names fit");

/* Each function's "other" site, by the entry that it is reported as; NULL until it is needed. */
static struct rank_call_stats *other_site_stats[C_ENTRY_COUNT];
static bool file_is_full;

static struct rank_call_stats empty_stats(uint64_t key)
{
	return (struct rank_call_stats){
		.key = key, .min_ticks = UINT64_MAX, .min_bytes = UINT64_MAX};
}

/* Adds the record that must come directly before a thread's own call site. */
static bool add_site_times(unsigned entry)
{
	struct rank_site_times *times =
		arena_prepare(RANK_RECORD_SITE_TIMES, sizeof(*times), ARENA_GENERAL);

	if (!times)
		return false;
	times->is_poll = FUNCTIONS_THAT_POLL[entry_function(entry)] == '1';
	arena_publish(&times->record);
	return true;
}

/* The caller holds the arena's lock. The first of the FRAMES is the call's own, and the rest are
 * its callers. A KEY of 0 makes an "other" site. */
static struct rank_call_stats *add_site(unsigned entry, uint64_t key,
					const struct rank_frame *frames, unsigned frame_count)
{
	size_t outer_bytes = (frame_count - 1) * sizeof(*frames);
	struct rank_site *site = arena_prepare(RANK_RECORD_SITE, sizeof(*site) + outer_bytes,
					       key ? ARENA_GENERAL : ARENA_RESERVED);
	char name[ENTRY_SYMBOL_BYTES];

	if (!site)
		return NULL;
	entry_symbol(entry_reported(entry), name);
	memcpy(site->name, name, strlen(name));
	site->module = frames[0].module;
	site->offset = frames[0].offset;
	site->depth = key && options.depth > 1 ? (uint8_t)frame_count : 0;
	site->is_of_other_thread = key && !threads_is_first();
	memcpy(site->outer_frames, frames + 1, outer_bytes);
	site->stats = empty_stats(key);
	arena_publish(&site->record);
	return &site->stats;
}

static struct rank_call_stats *other_stats(unsigned entry)
{
	struct rank_call_stats **other = &other_site_stats[entry_reported(entry)];

	if (!load_shared(*other)) {
		arena_lock();
		if (!*other)
			store_shared(*other, add_site(entry, 0, &(struct rank_frame){0}, 1));
		arena_unlock();
	}
	return *other;
}

/* Returns the element of the thread's index that holds KEY, or else the empty one where it
 * belongs. */
HOT uint16_t *slot_for(uint64_t key)
{
	uint16_t *index = this_thread.slot->index;
	size_t slot = hash_slot_32(key, SITE_INDEX_BITS);

	while (index[slot] && (stats_at(index[slot])->key & ~RANK_STATS_STALE) != key)
		slot = (slot + 1) % SITE_INDEX_SLOTS;
	return &index[slot];
}

COLD static struct rank_call_stats *add_own_site(uint64_t origin, uint64_t flags,
						 struct stack *stack)
{
	struct rank_frame frames[RANK_MAX_DEPTH] = {0};
	struct rank_call_stats *stats;
	uint64_t key;
	PRESERVE_STATE;

	if (python_notice(origin_caller(origin)))
		sites_take_stack(stack, origin_caller(origin));
	key = sites_key(origin, stack) | flags;
	for (unsigned i = 0; i < stack->depth; i++)
		frames[i] = stack->is_python ? python_locate(stack->frames[i])
					     : modules_locate(stack->frames[i].code);
	arena_lock();
	stats = add_site_times(origin_entry(origin))
			? add_site(origin_entry(origin), key, frames, stack->depth)
			: NULL;
	arena_unlock();
	if (!stats) {
		store_shared(file_is_full, true);
		return NULL;
	}
	*slot_for(key) = (uint16_t)(arena_offset(stats) / RANK_LINE_BYTES);
	this_thread.slot->site_count++;
	return stats;
}

HOT struct rank_call_stats *own_stats(uint64_t origin, uint64_t flags)
{
	struct stack stack;
	const uint16_t *slot;

	sites_take_stack(&stack, origin_caller(origin));
	slot = slot_for(sites_key(origin, &stack) | flags);
	if (*slot)
		return stats_at(*slot);
	if (load_shared(file_is_full) || this_thread.slot->site_count == MAX_SITES_OF_THREAD)
		return NULL;
	return add_own_site(origin, flags, &stack);
}

COLD static void clear_stale(struct rank_call_stats *stats)
{
	struct rank_thread *thread = this_thread.record;

	arena_lock();
	if (stats->key & RANK_STATS_STALE) {
		*stats = empty_stats(stats->key);
		if (stats_is_own(stats))
			site_times_clear(stats);
		sizes_clear(stats_site(stats));
		instances_clear(stats_site(stats));
		sampled_timing_clear(stats_site(stats));
		store_shared(stats->key, stats->key & ~RANK_STATS_STALE);
	}
	if (hot_state_of(thread)->is_stale) {
		thread->mpi_ticks = 0;
		timeline_clear(thread);
		peers_clear();
		if (threads_is_first()) {
			excerpts_clear();
			callers_clear();
		}
		store_shared(thread->is_stale, false);
		store_shared(hot_state_of(thread)->is_stale, false);
	}
	arena_unlock();
}

struct rank_call_stats *sites_find(uint64_t origin, uint64_t flags)
{
	struct rank_call_stats *stats;

	/* A signal handler that calls MPI must not wait for the lock that this thread holds. */
	this_thread.is_busy = true;
	if (!this_thread.record)
		threads_join();
	stats = this_thread.slot ? own_stats(origin, flags) : NULL;
	if (!stats)
		stats = other_stats(origin_entry(origin));
	if ((stats->key & RANK_STATS_STALE) || hot_state_of(this_thread.record)->is_stale)
		clear_stale(stats);
	this_thread.is_busy = false;
	return stats;
}

/* Other threads may be writing to their statistics. A stale key sends each thread to the slow path,
 * where it clears its own. */
void sites_reset(void)
{
	bool is_first_site = true;

	arena_lock();
	for (struct rank_record *record = arena_next(NULL); record; record = arena_next(record)) {
		struct rank_thread *thread = (struct rank_thread *)record;

		if (record->kind == RANK_RECORD_THREAD) {
			store_shared(hot_state_of(thread)->is_stale, true);
			store_shared(thread->is_stale, true);
		}
		if (record->kind == RANK_RECORD_SITE && !is_first_site)
			__atomic_fetch_or(&((struct rank_site *)record)->stats.key,
					  RANK_STATS_STALE, __ATOMIC_RELEASE);
		is_first_site &= record->kind != RANK_RECORD_SITE;
	}
	arena_unlock();
}
