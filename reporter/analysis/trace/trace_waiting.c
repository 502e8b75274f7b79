#include "reporter/analysis/trace/trace_waiting.h"

#include "reporter/analysis/trace/late_senders.h"
#include "reporter/analysis/waiting/posts.h"
#include "reporter/analysis/waiting/waiting.h"

enum {
	MAX_OPEN_POSTS = 256
};

struct converter {
	const struct aligned_trace *trace;
	GPtrArray *site_of_frame; /* an element is NULL if no one call site is that frame */
	uint32_t *numbers;	  /* of the message of each event; both ends have the same */
	struct sampled_rank *rank;
	/* The rank's events of nonblocking sends and collectives, which it may yet wait for. */
	GPtrArray *open_posts;
};

static GPtrArray *find_sites(const struct run *run)
{
	g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GPtrArray *sites = g_ptr_array_new();

	pointers_for_each(struct call_site, site, run->sites)
		g_hash_table_insert(by_key, site_key(site), site);
	for (uint32_t i = 0; i < frames_count(&run->frames); i++) {
		const struct frame *frame = frames_at(&run->frames, i);
		struct call_site site = {.name = frame->name ?: ""};
		g_autofree char *key = NULL;

		if (frame->locations)
			site.location = *stack_frame(frame->locations, 0);
		key = site_key(&site);
		g_ptr_array_add(sites, g_hash_table_lookup(by_key, key));
	}
	return sites;
}

#define number_of(converter, event) ((converter)->numbers[(event) - (converter)->trace->events])

/* A message's number is the position of its send in the trace, so the numbers between two ranks
 * count up. */
static void number_messages(struct converter *converter)
{
	const struct aligned_trace *trace = converter->trace;

	for (size_t i = 0; i < trace->event_count; i++)
		converter->numbers[i] = trace->events[i].record->kind == RANK_EVENT_SEND
						? (uint32_t)i
						: NUMBER_UNKNOWN;
	for (size_t i = 0; i < trace->event_count; i++) {
		const struct aligned_event *event = &trace->events[i];

		if (!event_awaits_send(event) || !event->partner)
			continue;
		number_of(converter, event) = number_of(converter, event->partner);
		if (event->post)
			number_of(converter, event->post) = number_of(converter, event->partner);
	}
}

static bool is_collective(const struct aligned_event *event)
{
	return event->record->kind < RANK_EVENT_SEND && event->record->ordinal;
}

static void add_link(struct converter *converter, struct sampled_call *call,
		     const struct aligned_event *event)
{
	const struct trace_event *record = event->record;
	struct call_link link = {
		(record->peer & RANK_PEER_MASK) |
			(record->kind == RANK_EVENT_SEND ? RANK_PEER_SEND : RANK_PEER_RECEIVE),
		number_of(converter, event)};

	if (is_collective(event))
		link = (struct call_link){RANK_PEER_COLLECTIVE | (uint32_t)(record->mark >> 33),
					  record->ordinal};
	else if (record->kind < RANK_EVENT_SEND || record->kind == RANK_EVENT_CANCELLED)
		return;
	if (call->link_count < UINT8_MAX) {
		g_array_append_val(converter->rank->links, link);
		call->link_count++;
	}
}

/* A trace does not say which sends and collectives a call such as MPI_Wait completes. It is taken
 * to wait for each send that has not been received by its start and is posted for by its end, and
 * for the collectives before it. */
static void add_open_posts(struct converter *converter, struct sampled_call *call,
			   const struct span *span)
{
	for (unsigned i = converter->open_posts->len; i-- > 0;) {
		const struct aligned_event *event = converter->open_posts->pdata[i];
		const struct aligned_event *receive = event->partner;
		const struct span *posting = receive ? (receive->post ?: receive)->span : NULL;

		if (receive && posting->start_ns > span->end_ns)
			continue;
		if (is_collective(event) || (receive && receive->span->end_ns > span->start_ns))
			add_link(converter, call, event);
		if (!receive || receive->span->end_ns <= span->end_ns)
			g_ptr_array_remove_index(converter->open_posts, i);
	}
}

static void add_span(struct converter *converter, const struct span *span)
{
	const struct trace_event *record = span->first->record;
	struct sampled_call call = {span->start_ns / 1e9, span->end_ns / 1e9,
				    .site = converter->site_of_frame->pdata[record->frame]};
	const struct call_traits *traits =
		function_traits(frames_at(&converter->trace->run->frames, record->frame)->name);

	call.flags = (record->flags & RANK_EVENT_FOLLOWS_GAP ? CALL_FOLLOWS_GAP : 0) |
		     (record->kind == RANK_EVENT_POLLS && record->mark > 1 ? CALL_IS_POLLS : 0);
	for (const struct aligned_event *event = span->first; event; event = event->next) {
		add_link(converter, &call, event);
		if (!traits->nonblocking ||
		    (event->record->kind != RANK_EVENT_SEND && !is_collective(event)))
			continue;
		if (converter->open_posts->len == MAX_OPEN_POSTS)
			g_ptr_array_remove_index(converter->open_posts, 0);
		g_ptr_array_add(converter->open_posts, (void *)event);
	}
	if (traits->class == CALL_COMPLETION)
		add_open_posts(converter, &call, span);
	g_array_append_val(converter->rank->calls, call);
}

static struct call_sample *sample_of(const struct aligned_trace *trace)
{
	g_autoptr(GPtrArray) sites = find_sites(trace->run);
	g_autoptr(GPtrArray) open_posts = g_ptr_array_new();
	uint32_t *numbers = g_new(uint32_t, trace->event_count);
	struct converter converter = {trace, sites, numbers, .open_posts = open_posts};
	struct call_sample *sample = call_sample_new(trace->run);

	number_messages(&converter);
	pointers_for_each(const struct track, track, trace->tracks) {
		const struct rank *rank = run_find_rank(trace->run, track->log->rank);

		if (track->thread != 0 ||
		    !(converter.rank = call_sample_add_rank(sample, track->log->rank)))
			continue;
		g_ptr_array_set_size(open_posts, 0);
		for (const struct span *span = track->first;
		     span && !(span->first->record->flags & RANK_EVENT_UNFINISHED);
		     span = span->next)
			add_span(&converter, span);
		converter.rank->lacks_messages = rank->other_threads_s > 0;
		sampled_rank_finish(converter.rank, rank->finalized);
	}
	g_free(numbers);
	return sample;
}

void trace_waiting_estimate(struct run *run)
{
	g_auto(aligned_trace_t) trace = aligned_trace_of(run);
	g_autoptr(call_sample_t) sample = sample_of(&trace);

	late_senders_find(&trace);
	waiting_estimate(run, sample);
}
