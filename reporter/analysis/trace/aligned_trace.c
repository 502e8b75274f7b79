#include "reporter/analysis/trace/aligned_trace.h"

#include <math.h>

/* Returns whether LOG ends later after its origin than OTHER does. */
static bool is_longer(const struct event_log *log, const struct event_log *other)
{
	return log->events->len &&
	       (!other->events->len || log_event(log, log->events->len - 1)->end >
					       log_event(other, other->events->len - 1)->end);
}

/* Gives each host a clock, and appends the clock of each log to CLOCK_OF_LOG. Returns the reference
 * log of each clock, whose origin and tick length stand for the host's. That is the host's longest
 * log, which has measured the length of a tick best. */
static GPtrArray *choose_clocks(const struct run *run, GArray *clock_of_log)
{
	g_autoptr(GHashTable) clock_by_host = g_hash_table_new(NULL, NULL);
	GPtrArray *references = g_ptr_array_new();

	array_for_each(struct event_log, log, run->trace->logs) {
		const struct rank *rank = run_find_rank(run, log->rank);
		void *host = rank ? (void *)rank->host : NULL;
		unsigned clock;

		if (!g_hash_table_contains(clock_by_host, host)) {
			g_hash_table_insert(clock_by_host, host, GUINT_TO_POINTER(references->len));
			g_ptr_array_add(references, log);
		}
		clock = GPOINTER_TO_UINT(g_hash_table_lookup(clock_by_host, host));
		if (is_longer(log, references->pdata[clock]))
			references->pdata[clock] = log;
		g_array_append_val(clock_of_log, clock);
	}
	return references;
}

/* Converts TICKS since the origin of LOG to nanoseconds since the origin of REFERENCE, which is a
 * log of the same host. */
static double ticks_to_ns(const struct event_log *reference, const struct event_log *log,
			  uint64_t ticks)
{
	return (double)(int64_t)(log->origin_ticks + ticks - reference->origin_ticks) *
	       reference->tick_s * 1e9;
}

static struct span *begin_span(struct aligned_trace *trace, struct track *track)
{
	struct span *span = &trace->spans[trace->span_count++];

	*span = (struct span){.track = track};
	*(track->last ? &track->last->next : &track->first) = span;
	return track->last = span;
}

/* Appends the tracks, spans and events of LOG to TRACE. */
static void add_log(struct aligned_trace *trace, const struct event_log *log, unsigned clock,
		    const struct event_log *reference)
{
	g_autoptr(GHashTable) track_by_thread = g_hash_table_new(NULL, NULL);

	array_for_each(const struct trace_event, record, log->events) {
		struct track *track =
			g_hash_table_lookup(track_by_thread, GUINT_TO_POINTER(record->thread));
		struct aligned_event *event = &trace->events[trace->event_count++];
		struct span *span;

		if (!track) {
			track = g_new(struct track, 1);
			*track = (struct track){log, record->thread, .clock = clock};
			g_ptr_array_add(trace->tracks, track);
			g_hash_table_insert(track_by_thread, GUINT_TO_POINTER(record->thread),
					    track);
		}
		span = track->last;
		if (!span || !(record->flags & RANK_EVENT_CONTINUES) ||
		    span->first->record->start != record->start) {
			span = begin_span(trace, track);
			span->start_ns = ticks_to_ns(reference, log, record->start);
			span->end_ns = ticks_to_ns(reference, log, record->end);
		}
		*event = (struct aligned_event){
			record, span, .position = span->last ? span->last->position + 1 : 0};
		*(span->last ? &span->last->next : &span->first) = event;
		span->last = event;
	}
}

/* Returns a first guess of what to add to each clock, from the time of day that each host had at
 * its origin. The caller frees it. */
static double *guess_offsets(const GPtrArray *references)
{
	struct event_log **logs = (struct event_log **)references->pdata;
	double *offsets_ns = g_new(double, references->len);

	for (unsigned i = 0; i < references->len; i++)
		offsets_ns[i] =
			(double)(int64_t)(logs[i]->origin_unix_ns - logs[0]->origin_unix_ns);
	return offsets_ns;
}

/* Shifts all spans so that time 0 is the earliest origin of a log, which is when MPI_Init returned,
 * and rounds them to whole nanoseconds. */
static void count_from_first_origin(struct aligned_trace *trace)
{
	double origin_ns = INFINITY;

	pointers_for_each(const struct track, track, trace->tracks) {
		double since_ns =
			(double)track->first->first->record->start * track->log->tick_s * 1e9;

		origin_ns = fmin(origin_ns, track->first->start_ns - since_ns);
	}
	for (size_t i = 0; i < trace->span_count; i++) {
		trace->spans[i].start_ns = round(trace->spans[i].start_ns - origin_ns);
		trace->spans[i].end_ns = round(trace->spans[i].end_ns - origin_ns);
	}
}

struct aligned_trace aligned_trace_of(const struct run *run)
{
	g_autoptr(GArray) clock_of_log = array_new(unsigned);
	g_autoptr(GPtrArray) references = choose_clocks(run, clock_of_log);
	double *offsets_ns = guess_offsets(references);
	struct aligned_trace trace = {
		.run = run,
		.tracks = g_ptr_array_new_with_free_func(g_free),
		.events = g_new(struct aligned_event, run->trace->event_count),
		.spans = g_new(struct span, run->trace->event_count),
		.clock_count = references->len,
	};

	for (unsigned i = 0; i < run->trace->logs->len; i++) {
		unsigned clock = g_array_index(clock_of_log, unsigned, i);

		add_log(&trace, trace_log(run->trace, i), clock, references->pdata[clock]);
	}
	pairing_find_partners(&trace);
	if (trace.clock_count > 1)
		clocks_align(&trace, offsets_ns);
	g_free(offsets_ns);
	count_from_first_origin(&trace);
	causality_enforce(&trace);
	return trace;
}

void aligned_trace_clear(struct aligned_trace *trace)
{
	g_ptr_array_unref(trace->tracks);
	g_free(trace->events);
	g_free(trace->spans);
}
