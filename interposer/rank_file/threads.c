#include "interposer/rank_file/threads.h"

#include <pthread.h>

#include "interposer/loading/loader.h"
#include "interposer/rank_file/arena.h"
#include "interposer/rank_file/clock.h"
#include "interposer/rank_file/timeline.h"
#include "interposer/util/system.h"

enum {
	MAX_SLOTS = 512,
	FIRST_RECORD_BYTES = 8 * RANK_LINE_BYTES /* room for more awaited peers */
};

static struct call_cache_index empty_cache;

THREAD_LOCAL struct thread_state this_thread = {.cache_index = &empty_cache};
unsigned threads_cache_epoch;

/* The record of a thread that has no slot. It is not in the rank file. */
static THREAD_LOCAL struct {
	struct hot_state state;
	struct rank_thread record;
} unlisted = {.state = {.message_mask = UINT32_MAX, .collective_mask = UINT32_MAX}};

static struct thread_slot slots[MAX_SLOTS];
static unsigned slot_count;

/* This is looked up, so that no process has to load libpthread for our sake where glibc still has
 * one. */
static __typeof__(pthread_setspecific) *set_exit_value;
static pthread_key_t exit_key;

static void release_slot(void *slot)
{
	this_thread = (struct thread_state){.cache_index = &empty_cache};
	store_shared(((struct thread_slot *)slot)->is_taken, false);
}

/* Adds a slot and its record, or returns NULL if there is no room. The caller holds the arena's
 * lock. */
static struct thread_slot *add_slot(void)
{
	size_t size_bytes = slot_count ? sizeof(struct rank_thread) : FIRST_RECORD_BYTES;
	struct thread_slot slot = {0};
	struct hot_state *state = NULL;

	if (slot_count < MAX_SLOTS)
		state = arena_prepare(RANK_RECORD_PRIVATE, sizeof(*state), ARENA_GENERAL);
	if (state) {
		state->message_mask = state->collective_mask = UINT32_MAX;
		arena_publish(&state->record);
		slot.record = arena_prepare(RANK_RECORD_THREAD, size_bytes, ARENA_GENERAL);
	}
	if (slot.record)
		slot.index = pages_allocate(SITE_INDEX_SLOTS * sizeof(*slot.index));
	if (!slot.index)
		return NULL;
	slot.record->peer_capacity =
		(uint8_t)((size_bytes - offsetof(struct rank_thread, peers)) / sizeof(uint32_t));
	arena_publish(&slot.record->record);
	slots[slot_count] = slot;
	store_shared(slot_count, slot_count + 1);
	return &slots[slot_count - 1];
}

static void take_slot(void)
{
	struct thread_slot *slot = NULL;

	arena_lock();
	for (unsigned i = 0; i < slot_count && !slot; i++)
		if (!load_shared(slots[i].is_taken))
			slot = &slots[i];
	if (!slot)
		slot = add_slot();
	if (slot)
		slot->is_taken = true;
	arena_unlock();
	this_thread.slot = slot;
	this_thread.record = slot ? slot->record : &unlisted.record;
	if (slot && clock_uses_counter)
		this_thread.hot_index = slot->index;
}

void threads_start(const void *library)
{
	__typeof__(pthread_key_create) *create_key = loader_find("pthread_key_create", library);

	if (create_key && create_key(&exit_key, release_slot) == 0)
		set_exit_value = loader_find("pthread_setspecific", library);
	take_slot();
	arena_lock();
	timeline_start(this_thread.record);
	arena_unlock();
}

bool threads_is_first(void)
{
	return this_thread.slot == &slots[0];
}

void threads_join(void)
{
	PRESERVE_STATE;

	take_slot();
	if (this_thread.slot && set_exit_value)
		set_exit_value(exit_key, this_thread.slot);
}

void threads_forget_cached_calls(void)
{
	__atomic_fetch_add(&threads_cache_epoch, 1, __ATOMIC_SEQ_CST);
	for (unsigned i = 0; i < load_shared(slot_count); i++) {
		struct call_cache_index *index = load_shared(slots[i].cache_index);

		if (!index || !__atomic_load_n(&index->has_calls, __ATOMIC_SEQ_CST))
			continue;
		for (size_t at = 0; at < CACHE_HASHES + CACHE_ENTRIES; at++)
			__atomic_store_n(&index->offsets[at], 0, __ATOMIC_RELAXED);
		/* Another thread may be adding a call to its own cache. */
		if (index == this_thread.cache_index && !this_thread.is_busy)
			store_shared(index->has_calls, false);
	}
}
