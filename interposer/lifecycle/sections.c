#include "interposer/lifecycle/sections.h"

#include "common/rank_sections.h"
#include "interposer/rank_file/arena.h"
#include "interposer/sampler/sampler.h"
#include "interposer/trace/channels.h"
#include "interposer/trace/events.h"
#include "interposer/util/complain.h"
#include "interposer/util/options.h"

/* The offsets that the sections have if the file gets room for them. */
static struct rank_sections plan;
static uint32_t trace_slot_count;

static uint32_t event_slots_of_rank(struct membership world)
{
	uint32_t count = RANK_MAX_EVENTS;

	while (count > RANK_MIN_EVENTS && (uint64_t)count * world.size > RANK_MAX_EVENTS_OF_RUN)
		count /= 2;
	return (uint32_t)world.rank < RANK_MAX_EVENTS_OF_RUN / count ? count : 0;
}

int sections_open_arena(const char *directory, size_t size_bytes, struct membership world,
			struct error_text *error)
{
	size_t all_bytes = size_bytes;

	if (options.takes_samples) {
		plan.stacks = (uint32_t)all_bytes;
		all_bytes += sizeof(struct rank_stacks);
	}
	trace_slot_count = options.keeps_trace ? event_slots_of_rank(world) : 0;
	if (trace_slot_count) {
		plan.trace = (uint32_t)all_bytes;
		all_bytes +=
			sizeof(struct rank_trace) + trace_slot_count * sizeof(struct rank_event);
	}
	if (arena_open(directory, size_bytes, all_bytes - size_bytes, error) < 0)
		return -1;
	if (all_bytes > size_bytes && !(arena->flags & RANK_HAS_SECTIONS) && world.rank == 0)
		complain("neither sampling nor tracing", "there is no room for their data");
	return 0;
}

void sections_start(const void *library)
{
	struct rank_sections *record;
	const char *failure;

	if (!(arena->flags & RANK_HAS_SECTIONS))
		return;
	failure = plan.stacks ? sampler_prepare(arena_at(plan.stacks), library) : NULL;
	if (failure && arena->rank == 0)
		complain("not sampling", failure);
	if (plan.trace && channels_start())
		events_start(arena_at(plan.trace), trace_slot_count);
	arena_lock();
	record = arena_prepare(RANK_RECORD_SECTIONS, sizeof(*record), ARENA_GENERAL);
	record->stacks = plan.stacks;
	record->trace = plan.trace;
	arena_publish(&record->record);
	arena_unlock();
}
