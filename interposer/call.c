#include "interposer/call.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "interposer/modules.h"

enum {
	MAX_THREADS = 512
};

/* Room for each function's "other" site, so that totals stay exact when the file is full. */
#define SPARE_BYTES (CALL_COUNT * sizeof(struct rank_site))

_Static_assert(RANK_FILE_BYTES / RANK_LINE_BYTES <= UINT16_MAX, "a slot can name every line");
_Static_assert(RANK_FILE_BYTES / sizeof(struct rank_site) <= SITE_INDEX_SLOTS / 2,
	       "an index is at most half full");
_Static_assert(sizeof(call_names[0]) <= sizeof(((struct rank_site *)0)->name), "names fit");

__thread struct thread_state this_thread __attribute__((tls_model("initial-exec")));
bool recording;

/* For a thread that came too late to have a record in the file. */
static __thread struct rank_thread unlisted_thread __attribute__((tls_model("initial-exec")));

static struct rank_site *other_sites[CALL_COUNT];
static unsigned thread_count;
static bool file_is_full;

static void start_thread(void)
{
	struct rank_thread *record = NULL;
	void *index;

	arena_lock();
	if (thread_count < MAX_THREADS)
		record = arena_prepare(RANK_RECORD_THREAD, sizeof(*record), SPARE_BYTES);
	if (record) {
		thread_count++;
		arena_publish(&record->record);
	}
	arena_unlock();
	this_thread.record = record ? record : &unlisted_thread;
	if (!record)
		return;
	/* Not malloc, which the program may have replaced with something that calls MPI. */
	index = mmap(NULL, SITE_INDEX_SLOTS * sizeof(*this_thread.index), PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	this_thread.index = index == MAP_FAILED ? NULL : index;
	this_thread.hot_index = clock_uses_counter ? this_thread.index : NULL;
}

/* Call with the arena's lock. */
static struct rank_site *add_site(enum call_id id, uint64_t key, struct module_address address)
{
	struct rank_site *site =
		arena_prepare(RANK_RECORD_SITE, sizeof(*site), key ? SPARE_BYTES : 0);

	if (!site)
		return NULL;
	site->module = address.module;
	site->offset = address.offset;
	memcpy(site->name, call_names[id], sizeof(call_names[id]));
	site->tally =
		(struct rank_tally){.key = key, .min_ticks = UINT64_MAX, .min_bytes = UINT64_MAX};
	arena_publish(&site->record);
	return site;
}

static struct rank_site *other_site(enum call_id id)
{
	if (!__atomic_load_n(&other_sites[id], __ATOMIC_ACQUIRE)) {
		arena_lock();
		if (!other_sites[id])
			__atomic_store_n(&other_sites[id],
					 add_site(id, 0, (struct module_address){0}),
					 __ATOMIC_RELEASE);
		arena_unlock();
	}
	return other_sites[id];
}

static struct rank_site *site_of(struct rank_tally *tally)
{
	return (struct rank_site *)((char *)tally - offsetof(struct rank_site, tally));
}

static struct rank_site *own_site(enum call_id id, const void *caller)
{
	uint64_t key = site_key(id, caller);
	size_t slot = site_slot(key);
	struct module_address address;
	struct rank_site *site;

	for (; this_thread.index[slot]; slot = (slot + 1) % SITE_INDEX_SLOTS)
		if (tally_at(this_thread.index[slot])->key == key)
			return site_of(tally_at(this_thread.index[slot]));
	if (__atomic_load_n(&file_is_full, __ATOMIC_RELAXED))
		return NULL;

	int saved_errno = errno;

	address = modules_locate(caller, SPARE_BYTES);
	errno = saved_errno;
	arena_lock();
	site = add_site(id, key, address);
	arena_unlock();
	if (site)
		this_thread.index[slot] = (uint16_t)(arena_offset(&site->tally) / RANK_LINE_BYTES);
	else
		__atomic_store_n(&file_is_full, true, __ATOMIC_RELAXED);
	return site;
}

struct rank_site *call_find_site(enum call_id id, const void *caller)
{
	struct rank_site *site;

	if (!this_thread.record) {
		int saved_errno = errno;

		start_thread();
		errno = saved_errno;
	}
	site = this_thread.index ? own_site(id, caller) : NULL;
	return site ? site : other_site(id);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the exchange writes to it */
static void widen(uint64_t *bound, uint64_t value, bool upwards)
{
	uint64_t seen = __atomic_load_n(bound, __ATOMIC_RELAXED);

	while ((upwards ? value > seen : value < seen) &&
	       !__atomic_compare_exchange_n(bound, &seen, value, true, __ATOMIC_RELAXED,
					    __ATOMIC_RELAXED))
		;
}

static void add_to_shared(struct rank_tally *tally, uint64_t ticks, uint64_t bytes)
{
	widen(&tally->min_ticks, ticks, false);
	widen(&tally->max_ticks, ticks, true);
	widen(&tally->min_bytes, bytes, false);
	widen(&tally->max_bytes, bytes, true);
	__atomic_fetch_add(&tally->ticks, ticks, __ATOMIC_RELAXED);
	__atomic_fetch_add(&tally->bytes, bytes, __ATOMIC_RELAXED);
	__atomic_fetch_add(&tally->count, 1, __ATOMIC_RELEASE);
}

void call_add(struct rank_site *site, uint64_t ticks, uint64_t bytes)
{
	if (site->tally.key)
		call_add_to_own(&site->tally, ticks, bytes);
	else
		add_to_shared(&site->tally, ticks, bytes);
}

struct rank_site *call_enter_slowly(enum call_id id, const void *caller)
{
	struct rank_site *site;

	if (!__atomic_load_n(&recording, __ATOMIC_ACQUIRE) || this_thread.is_finding_site ||
	    (this_thread.record && this_thread.record->in_call))
		return NULL;
	/* A signal handler that calls MPI must not wait for the lock that this thread holds. */
	this_thread.is_finding_site = true;
	site = call_find_site(id, caller);
	this_thread.is_finding_site = false;
	call_start(arena_offset(site), clock_ticks());
	return site;
}

void call_leave_slowly(struct rank_site *site, uint64_t end_ticks, uint64_t bytes)
{
	call_add(site, call_stop(end_ticks), bytes);
}
