#include "interposer/recording/excerpts.h"

#include "interposer/messages/peers.h"
#include "interposer/rank_file/clock.h"
#include "interposer/recording/sampled_timing.h"

enum {
	TIME_UNIT_NS = 1 << 20, /* the times at which excerpts begin are multiples of this */
	MIN_LONGEST_UNITS = 2,	/* a shorter call or stretch of work is never one of the longest */
	MIN_NUMBER_BITS = 3,	/* excerpts begin at every eighth message or collective, at most */
	POOL_COUNT = 4,
	MAX_POOL_SLOTS = 8,
	/* The reporter must hold the excerpts of all ranks at once. So a run of over this many
	 * ranks has fewer on each, and only its first ranks have any. */
	MAX_RANKS_WITH_ALL = 256,
	MAX_RANKS_WITH_ANY = 2048,
};

struct slot {
	struct rank_excerpt *excerpt; /* NULL until the slot is first used */
	uint64_t priority;	      /* 0 if the slot is free */
	uint32_t number;	      /* of the message at which the excerpt has begun */
};

static struct pool {
	unsigned slot_count, excerpt_bytes;
	struct slot slots[MAX_POOL_SLOTS];
} by_time, by_message, by_collective, by_length;

static struct pool *const pools[POOL_COUNT] = {&by_time, &by_message, &by_collective, &by_length};

static struct rank_excerpt *open_excerpts[POOL_COUNT * MAX_POOL_SLOTS];
static unsigned open_count;

static uint64_t unit_ticks;
static uint64_t last_unit; /* of the main thread's last call that has come here */
static bool is_polling;	   /* the last call in the open excerpts is a series of short polls */

/* What follows from the pools' priorities: see derive_thresholds(). */
static uint64_t min_longest_ticks;
static uint32_t collective_mask;
static unsigned time_bits;

/* Returns the slot of POOL with the lowest priority. */
static struct slot *weakest_slot(struct pool *pool)
{
	struct slot *weakest = pool->slots;

	for (unsigned i = 1; i < pool->slot_count; i++)
		if (pool->slots[i].priority < weakest->priority)
			weakest = &pool->slots[i];
	return weakest;
}

/* Returns the bits that a number must lack, in order to end in more zeros than the number of some
 * excerpt of POOL. */
static uint32_t mask_to_enter(struct pool *pool)
{
	uint64_t zeros = weakest_slot(pool)->priority + 1;

	return pool->slot_count && zeros < 32
		       ? ~(UINT32_MAX << (zeros > MIN_NUMBER_BITS ? zeros : MIN_NUMBER_BITS))
		       : UINT32_MAX;
}

static uint64_t trailing_zeros(uint32_t number)
{
	return (uint64_t)__builtin_ctzll(number | UINT64_C(1) << 32);
}

static void derive_thresholds(void)
{
	uint64_t shortest_ticks = weakest_slot(&by_length)->priority;

	hot_state_of(this_thread.record)->message_mask = mask_to_enter(&by_message);
	collective_mask = mask_to_enter(&by_collective);
	time_bits = (unsigned)weakest_slot(&by_time)->priority;
	min_longest_ticks = shortest_ticks ? shortest_ticks : MIN_LONGEST_UNITS * unit_ticks;
}

/* Tells the hot path which calls must come here. */
static void steer_hot_path(void)
{
	threads_set_min_cold_ticks(open_count ? 0 : site_times_long_ticks,
				   open_count && !is_polling ? 0 : site_times_long_ticks);
	hot_state_of(this_thread.record)->collective_mask = open_count ? 0 : collective_mask;
}

static void size_pool(struct pool *pool, unsigned slot_count, unsigned excerpt_bytes)
{
	for (uint32_t size = arena->size; size > MAX_RANKS_WITH_ALL; size /= 2)
		slot_count = (slot_count + 1) / 2;
	pool->slot_count = arena->size > 1 && arena->rank < MAX_RANKS_WITH_ANY ? slot_count : 0;
	pool->excerpt_bytes = excerpt_bytes;
}

void excerpts_start(void)
{
	unit_ticks = clock_ticks_of(TIME_UNIT_NS, arena->before_init) | 1;
	size_pool(&by_time, 8, 4096);
	size_pool(&by_message, 6, 4096);
	size_pool(&by_collective, 6, 4096);
	size_pool(&by_length, 6, 1024);
	derive_thresholds();
}

static void close_excerpt(unsigned index)
{
	store_shared(open_excerpts[index]->is_open, false);
	open_excerpts[index] = open_excerpts[--open_count];
}

/* Opens an empty excerpt for CALL, if POOL has a slot with a lower priority than PRIORITY. Returns
 * that slot, or NULL. */
static struct slot *try_to_open(struct pool *pool, uint64_t priority, const struct ended_call *call)
{
	struct slot *slot = weakest_slot(pool);

	if (!pool->slot_count || slot->priority >= priority)
		return NULL;
	slot->priority = priority;
	derive_thresholds();
	if (!slot->excerpt &&
	    !(slot->excerpt = arena_add(RANK_RECORD_EXCERPT, pool->excerpt_bytes)))
		return NULL;
	store_shared(slot->excerpt->word_count, 0);
	slot->excerpt->previous_line = call->previous_line;
	slot->excerpt->work_before_ticks = call->work_ticks;
	if (!open_count)
		sampled_timing_end_strides();
	if (!slot->excerpt->is_open)
		open_excerpts[open_count++] = slot->excerpt;
	slot->excerpt->is_open = true;
	return slot;
}

/* A rank that exchanges halos reaches the same number with each of its peers in turn. */
static void open_at_message(uint32_t number, const struct ended_call *call)
{
	struct slot *slot;

	for (slot = by_message.slots; slot < by_message.slots + by_message.slot_count; slot++)
		if (slot->number == number && slot->excerpt->is_open)
			return;
	slot = try_to_open(&by_message, trailing_zeros(number), call);
	if (slot)
		slot->number = number;
}

static void open_what_is_due(const struct ended_call *call)
{
	uint64_t unit = (call->start_ticks + call->ticks - arena->start.ticks) / unit_ticks + 1;
	uint64_t length_ticks = call->ticks > call->work_ticks ? call->ticks : call->work_ticks;

	/* The highest bit that has changed tells the roundest of the times that have passed. */
	if ((unit ^ last_unit) >> time_bits)
		try_to_open(&by_time, 64 - (uint64_t)__builtin_clzll(unit ^ last_unit), call);
	last_unit = unit;
	if (length_ticks > min_longest_ticks)
		try_to_open(&by_length, length_ticks, call);
	if (this_thread.due_message)
		open_at_message(this_thread.due_message, call);
	this_thread.due_message = 0;
}

/* The open excerpts end in a series of polls, which has gone on until END_TICKS. */
static void extend_polls(uint64_t end_ticks)
{
	for (unsigned i = 0; i < open_count; i++) {
		uint64_t *words = open_excerpts[i]->words + open_excerpts[i]->word_count - 2;

		if (end_ticks > words[0])
			words[1] = rank_excerpt_call((uint16_t)words[1], end_ticks - words[0]) |
				   RANK_EXCERPT_POLLS;
	}
}

/* Appends CALL to the open excerpts, or to those that are empty if IS_FOR_NEW. It leaves a word for
 * the link of a collective, and closes the excerpts that have no room. */
static void append_call(const struct rank_thread *thread, const struct ended_call *call,
			bool is_for_new)
{
	uint64_t words[2 + UINT8_MAX];
	unsigned count = 2;

	words[0] = call->start_ticks & ~RANK_EXCERPT_LINK;
	words[1] = rank_excerpt_call(site_times_line(call->stats), call->ticks);
	for (const uint32_t *peer = thread->peers; peer < thread->peers + thread->peer_count;
	     peer++)
		words[count++] = rank_excerpt_link(
			*peer, *peer < RANK_PEER_COLLECTIVE ? peers_posted(*peer) : 0);
	for (unsigned i = open_count; i-- > 0;) {
		struct rank_excerpt *excerpt = open_excerpts[i];

		if (is_for_new && excerpt->word_count)
			continue;
		if (excerpt->word_count + count >= rank_excerpt_capacity(excerpt)) {
			close_excerpt(i);
			continue;
		}
		for (unsigned at = 0; at < count; at++)
			excerpt->words[excerpt->word_count + at] = words[at];
		store_shared(excerpt->word_count, (uint16_t)(excerpt->word_count + count));
	}
}

uint64_t excerpts_add_call(const struct rank_thread *thread, const struct ended_call *call)
{
	bool is_short_poll = call->is_poll && call->ticks < site_times_long_ticks;
	bool goes_on_polling = is_polling && is_short_poll && call->work_ticks < unit_ticks;

	while (call->follows_break && open_count)
		close_excerpt(0);
	if (is_polling)
		extend_polls(call->start_ticks - call->work_ticks);
	open_what_is_due(call);
	if (open_count)
		append_call(thread, call, goes_on_polling);
	is_polling = is_short_poll;
	steer_hot_path();
	if (!by_time.slot_count)
		return UINT64_MAX;
	return arena->start.ticks +
	       ((((last_unit >> time_bits) + 1) << time_bits) - 1) * unit_ticks;
}

void excerpts_add_collective(const struct sequence *sequence, bool synchronizes)
{
	const struct rank_thread *thread = this_thread.record;
	struct ended_call call = {hot_state_of(this_thread.record)->previous_stats,
				  this_thread.start_ticks,
				  .ticks = thread->last_ticks - this_thread.start_ticks};
	uint32_t number = (uint32_t)sequence->last_id;

	if (this_thread.is_busy || !threads_is_first())
		return;
	this_thread.is_busy = true;
	if (synchronizes && sequence->members > 1 && (number & collective_mask) == 0 &&
	    try_to_open(&by_collective, trailing_zeros(number), &call))
		append_call(thread, &call, true);
	for (unsigned i = 0; i < open_count; i++) {
		struct rank_excerpt *excerpt = open_excerpts[i];

		/* A signal handler's call may have taken the spare word. */
		if (excerpt->word_count == rank_excerpt_capacity(excerpt))
			continue;
		excerpt->words[excerpt->word_count] =
			rank_excerpt_link(sequence_as_peer(sequence), sequence->members);
		store_shared(excerpt->word_count, (uint16_t)(excerpt->word_count + 1));
	}
	is_polling = false;
	steer_hot_path();
	this_thread.is_busy = false;
}

void excerpts_clear(void)
{
	while (open_count)
		close_excerpt(0);
	for (size_t i = 0; i < POOL_COUNT; i++) {
		for (struct slot *slot = pools[i]->slots; slot < pools[i]->slots + MAX_POOL_SLOTS;
		     slot++) {
			slot->priority = 0;
			if (slot->excerpt)
				store_shared(slot->excerpt->word_count, 0);
		}
	}
	derive_thresholds();
}
