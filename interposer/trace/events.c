#include "interposer/trace/events.h"

enum {
	MAX_GAP_BETWEEN_POLLS_NS = 10000
};

bool is_tracing;
const void *events_libraries[C_ENTRY_COUNT];

struct events events;

static uint64_t max_gap_ticks;

void events_start(struct rank_trace *section, uint32_t slot_count)
{
	struct clock_pair now = clock_read_pair();
	struct timespec wall;

	clock_gettime(CLOCK_REALTIME, &wall);
	section->origin_ticks = now.ticks;
	section->origin_unix_ns = (uint64_t)wall.tv_sec * 1000000000 + (uint64_t)wall.tv_nsec;
	section->slot_count = slot_count;
	max_gap_ticks = clock_ticks_of(MAX_GAP_BETWEEN_POLLS_NS, arena->before_init);
	/* Touch the pages now, or every 64th call would take a page fault. */
	for (uint32_t i = 0; i < slot_count; i++)
		store_shared(section->slots[i].serial, 0);
	events.trace = section;
	store_shared(is_tracing, true);
}

void events_reset(void)
{
	if (!events.trace)
		return;
	store_shared(events.trace->first, load_shared(events.trace->next));
	store_shared(events.has_gap, true);
}

bool events_goes_to_active_mpi(uint64_t origin)
{
	const void *library = lookup_target(origin).library;

	if (lookup_is_permanent(origin_entry(origin)))
		store_shared(events_libraries[origin_entry(origin)], library);
	return lookup_is_active(library);
}

/* Adds the poll that has just ended to the last event, if that is of the same polling loop. Such a
 * loop would otherwise fill the buffer within milliseconds. */
static bool extends_polls(void)
{
	const struct rank_thread *thread = this_thread.record;
	uint64_t next = load_shared(events.trace->next);
	struct rank_event *last = events_slot(next - 1);

	if (load_shared(last->serial) != next || last->kind != RANK_EVENT_POLLS ||
	    last->site != thread->last_call ||
	    last->thread != arena_offset(thread) / RANK_LINE_BYTES ||
	    this_thread.start_ticks - last->end_ticks > max_gap_ticks ||
	    load_shared(events.has_gap))
		return false;
	last->end_ticks = thread->last_ticks;
	last->detail++;
	return true;
}

void events_add_call(struct traced_call *traced, bool is_poll)
{
	if (events_was_recorded() && !(is_poll && extends_polls()))
		events_add(traced, &(struct rank_event){.kind = is_poll ? RANK_EVENT_POLLS
									: RANK_EVENT_CALL,
							.detail = is_poll,
							.bytes = this_thread.bytes});
}
