#include "interposer/recording/call_cache.h"

#include <string.h>

#include "interposer/messages/instances.h"
#include "interposer/recording/cached_call.h"
#include "interposer/recording/excerpts.h"
#include "interposer/recording/sampled_timing.h"
#include "interposer/util/system.h"

enum {
	MAX_CACHED_CALLS = 256, /* of one thread */
	CALLS_BETWEEN_ADDITIONS = 64,
	CALLS_AFTER_REFUSAL = 512,
	JITTER_BITS = 4, /* so that the additions do not keep step with a loop of the program */
};

struct call_cache {
	struct call_cache_index index;
	unsigned added_count;
	/* These stand in for what a call lacks, so that the wrappers need not ask. */
	struct rank_traffic no_traffic;
	struct rank_sampled_timing no_timing;
	struct sequence no_sequence;
	uint64_t no_size_counts[RANK_SIZE_CLASSES];
	struct cached_call calls[MAX_CACHED_CALLS];
};

_Static_assert(sizeof(struct call_cache) <= UINT16_MAX, "the index can name every call");

static void set_usual_times(struct cached_call *cached)
{
	const struct rank_call_stats *stats = cached->stats;
	uint64_t max_ticks = stats->max_ticks < site_times_long_ticks ? stats->max_ticks
								      : site_times_long_ticks - 1;
	bool has_short_call = stats->min_ticks <= max_ticks;

	cached->min_ticks = stats->min_ticks;
	cached->least_ticks = has_short_call ? stats->min_ticks + clock_overhead_ticks : INT64_MAX;
	cached->more_ticks = has_short_call ? max_ticks - stats->min_ticks : 0;
}

static void set_min_unkept_id(struct cached_call *cached)
{
	uint64_t bound = instances_bound(cached->stats, cached->has_even_bytes ? cached->bytes : 0);

	cached->min_unkept_id = bound > INT64_MAX ? UINT64_MAX : 2 * bound;
}

/* The weight of a synchronizing collective's instance depends on its bytes, so those may not vary.
 */
static void set_counts(struct cached_call *cached, int count)
{
	const struct rank_call_stats *stats = cached->stats;
	uint64_t item_bytes = count > 0 ? cached->bytes / (unsigned)count : 0;
	uint64_t most_bytes = stats->max_bytes < INT32_MAX ? stats->max_bytes : INT32_MAX;

	cached->count = stats_site(stats)->sizes ? NO_COUNT : count;
	cached->least_count = (uint32_t)count;
	cached->item_bytes = item_bytes;
	if (item_bytes && !cached->synchronizes) {
		cached->least_count = (uint32_t)((stats->min_bytes + item_bytes - 1) / item_bytes);
		cached->more_count = (uint32_t)(most_bytes / item_bytes) - cached->least_count;
	}
}

static void set_peers(struct cached_call *cached, const struct call_peers *peers,
		      struct rank_traffic *no_traffic)
{
	cached->to_traffic = peers->to_traffic ?: no_traffic;
	cached->from_traffic = peers->from_traffic ?: no_traffic;
	cached->request_peer = peers_of_request(peers);
	if (peers->to)
		cached->current.peers[cached->current.peer_count++] = peers->to | RANK_PEER_SEND;
	if (peers->from)
		cached->current.peers[cached->current.peer_count++] =
			peers->from | RANK_PEER_RECEIVE;
}

static struct cached_call describe(const struct call_to_cache *call, struct call_cache *cache,
				   struct sequence *sequence)
{
	struct rank_call_stats *stats = call->call->stats;
	const struct rank_site *site = stats_site(stats);
	struct cached_call cached = {
		.next = call->call->next,
		.thread = call->call->thread,
		.stats = stats,
		.current = {arena_offset(site), .peer_capacity = call->call->thread->peer_capacity},
		.bytes = call->bytes,
		.size_counts = site->sizes ? ((struct rank_sizes *)arena_at(site->sizes))->counts
					   : cache->no_size_counts,
		.timing = call->has_sampled_timing && site->sampled_timing
				  ? arena_at(site->sampled_timing)
				  : &cache->no_timing,
		.sequence = sequence ?: &cache->no_sequence,
		.has_sampled_timing = call->has_sampled_timing,
		.synchronizes = call->synchronizes,
		.has_even_bytes = call->has_even_bytes,
	};

	memcpy(cached.arguments, call->arguments, sizeof(cached.arguments));
	set_peers(&cached, &call->peers, &cache->no_traffic);
	set_usual_times(&cached);
	set_counts(&cached, call->count);
	if (call->synchronizes)
		set_min_unkept_id(&cached);
	return cached;
}

static struct call_cache *own_cache(void)
{
	struct thread_slot *slot = this_thread.slot;
	PRESERVE_STATE;

	if (!slot->cache_index)
		store_shared(slot->cache_index, pages_allocate(sizeof(struct call_cache)));
	if (slot->cache_index)
		this_thread.cache_index = slot->cache_index;
	return (struct call_cache *)slot->cache_index;
}

/* The entry is added last, so that it need not be compared: calls with the same position, CALLER
 * and salt have the same entry. */
static size_t position_of(const struct call_to_cache *call, uint64_t caller)
{
	return (caller + (unsigned)call->salt) % CACHE_HASHES + origin_entry(call->origin);
}

/* Returns the cached call to overwrite for POSITION, and takes it out of the index. That is the one
 * which has that position, or else the oldest. */
static struct cached_call *make_room(struct call_cache *cache, size_t position)
{
	uint16_t *offsets = cache->index.offsets;
	uint16_t offset = load_shared(offsets[position]);
	struct cached_call *cached =
		offset ? (void *)((char *)cache + offset)
		       : &cache->calls[cache->added_count++ % MAX_CACHED_CALLS];

	if ((char *)cache + load_shared(offsets[cached->position]) == (char *)cached)
		store_shared(offsets[cached->position], 0);
	return cached;
}

/* With a call stack, or another target than usual, the key of a call site is not its origin. */
static bool has_plain_site(const struct call_to_cache *call, struct cache_ticket ticket)
{
	return this_thread.hot_index && !options.uses_outer_body &&
	       call->call->thread == this_thread.record &&
	       call->call->stats->key ==
		       origin_make(origin_entry(call->origin),
				   origin_caller(ticket.fortran_origin ?: call->origin));
}

/* A thread that forgets the cached calls first starts a new epoch. So it either sees this call in
 * the index, or we see its epoch. */
static void publish(struct call_cache *cache, const struct cached_call *cached, unsigned epoch)
{
	uint16_t *offset = &cache->index.offsets[cached->position];

	__atomic_store_n(offset, (uint16_t)((const char *)cached - (char *)cache),
			 __ATOMIC_SEQ_CST);
	__atomic_store_n(&cache->index.has_calls, true, __ATOMIC_SEQ_CST);
	if (__atomic_load_n(&threads_cache_epoch, __ATOMIC_SEQ_CST) != epoch)
		store_shared(*offset, 0);
}

static bool can_be_cached(const struct call_to_cache *call, const struct sequence *sequence)
{
	return call->has_fixed_sizes && call->bytes <= INT32_MAX &&
	       (call->has_count || !stats_site(call->call->stats)->sizes) &&
	       (!call->collective_comm || (sequence && sequence->members));
}

static void count_calls_anew(int calls)
{
	static uint32_t addition_count;

	this_thread.calls_until_caching =
		calls + (int)hash_slot_32(__atomic_add_fetch(&addition_count, 1, __ATOMIC_RELAXED),
					  JITTER_BITS);
}

void call_cache_add(const struct call_to_cache *call, struct cache_ticket ticket)
{
	struct sequence *sequence =
		call->collective_comm ? sequence_of(call->collective_comm & abi.handle_mask) : NULL;
	uint64_t caller = ticket.fortran_origin ?: (word)origin_caller(call->origin);
	size_t position = position_of(call, caller);
	bool is_fit = has_plain_site(call, ticket) && can_be_cached(call, sequence);
	struct call_cache *cache;

	count_calls_anew(is_fit ? CALLS_BETWEEN_ADDITIONS : CALLS_AFTER_REFUSAL);
	/* A signal handler that calls MPI must not add a call while we are. */
	this_thread.is_busy = true;
	cache = is_fit ? own_cache() : NULL;
	if (cache) {
		struct cached_call *cached = make_room(cache, position);

		*cached = describe(call, cache, sequence);
		cached->caller = caller;
		cached->position = (uint16_t)position;
		publish(cache, cached, ticket.epoch);
	}
	this_thread.is_busy = false;
}

int call_cache_note_due_message(const struct cached_call *cached)
{
	for (unsigned i = 0; i < cached->current.peer_count; i++)
		peers_note_if_due(cached->current.peers[i] & RANK_PEER_SEND
					  ? cached->to_traffic->sends
					  : cached->from_traffic->receives);
	return 0;
}

int call_cache_update_sampling(struct cached_call *cached, uint64_t ticks)
{
	struct rank_sampled_timing *timing =
		cached->stats->count >= sampled_timing_min_calls
			? sampled_timing_decide(cached->stats, ticks, cached->thread->last_ticks)
			: NULL;

	cached->timing = timing ?: cached->timing;
	cached->decision_count = sampled_timing_next_decision(timing);
	return 0;
}

int call_cache_check_poll(const struct cached_call *cached)
{
	sampled_timing_check_poll(cached->timing, cached->thread);
	return 0;
}

static void add_instance(struct cached_call *cached, uint64_t ticks)
{
	cached->sequence->last_id += HASH_GOLDEN_RATIO;
	excerpts_offer_collective(cached->sequence, cached->synchronizes);
	if (cached->synchronizes) {
		instances_offer(cached->stats, cached->sequence, ticks,
				cached->has_even_bytes ? cached->bytes : 0);
		set_min_unkept_id(cached);
	}
}

int call_cache_end_unusual(struct cached_call *cached, uint64_t end_ticks, uint64_t bytes)
{
	uint64_t ticks;

	this_thread.start_ticks = cached->thread->last_ticks;
	call_cache_note_due_message(cached);
	ticks = call_end(cached->thread, cached->stats, end_ticks, bytes);
	peers_add_message(cached->to_traffic, bytes);
	set_usual_times(cached);
	if (cached->sequence->members)
		add_instance(cached, ticks);
	return cached->has_sampled_timing ? call_cache_update_sampling(cached, ticks) : 0;
}

int call_cache_fail(const struct cached_call *cached, int result, bool was_timed)
{
	return call_fail(cached->thread, cached->stats,
			 was_timed ? counter_ticks() : cached->thread->last_ticks, result);
}
