#include "reporter/analysis/trace/aligned_trace.h"

#include <math.h>

/* The longest log of a host tells best how long a tick is. */
static bool is_longer(const struct event_log *log, const struct event_log *other)
{
	return log->events->len &&
	       (!other->events->len || log_event(log, log->events->len - 1)->end >
					       log_event(other, other->events->len - 1)->end);
}

/* Returns the log that keeps the time for each clock, and sets the clock of each log. */
static GPtrArray *choose_clocks(const struct run *run, GArray *clock_of_log)
{
	g_autoptr(GHashTable) clock_by_host = g_hash_table_new(NULL, NULL);
	GPtrArray *keepers = g_ptr_array_new();

	for (unsigned i = 0; i < run->trace->logs->len; i++) {
		struct event_log *log = trace_log(run->trace, i);
		const struct rank *rank = run_find_rank(run, log->rank);
		void *host = rank ? (void *)rank->host : NULL;
		unsigned clock;

		if (!g_hash_table_contains(clock_by_host, host)) {
			g_hash_table_insert(clock_by_host, host, GUINT_TO_POINTER(keepers->len));
			g_ptr_array_add(keepers, log);
		}
		clock = GPOINTER_TO_UINT(g_hash_table_lookup(clock_by_host, host));
		if (is_longer(log, keepers->pdata[clock]))
			keepers->pdata[clock] = log;
		g_array_append_val(clock_of_log, clock);
	}
	return keepers;
}

static double ns_on(const struct event_log *keeper, const struct event_log *log, uint64_t ticks)
{
	return (double)(int64_t)(log->origin_ticks + ticks - keeper->origin_ticks) *
	       keeper->tick_s * 1e9;
}

static struct span *begin_span(struct aligned_trace *aligned, struct track *track)
{
	struct span *span = &aligned->spans[aligned->span_count++];

	*span = (struct span){.track = track};
	*(track->last ? &track->last->next : &track->first) = span;
	return track->last = span;
}

static void add_log(struct aligned_trace *aligned, const struct event_log *log, unsigned clock,
		    const struct event_log *keeper)
{
	g_autoptr(GHashTable) track_by_thread = g_hash_table_new(NULL, NULL);

	for (unsigned i = 0; i < log->events->len; i++) {
		const struct trace_event *raw = log_event(log, i);
		struct track *track =
			g_hash_table_lookup(track_by_thread, GUINT_TO_POINTER(raw->thread));
		struct aligned_event *event = &aligned->events[aligned->event_count++];
		struct span *span;

		if (!track) {
			track = g_new(struct track, 1);
			*track = (struct track){log, raw->thread, .clock = clock};
			g_ptr_array_add(aligned->tracks, track);
			g_hash_table_insert(track_by_thread, GUINT_TO_POINTER(raw->thread), track);
		}
		span = track->last;
		if (!span || !(raw->flags & RANK_EVENT_CONTINUES) ||
		    span->first->raw->start != raw->start) {
			span = begin_span(aligned, track);
			span->start_ns = ns_on(keeper, log, raw->start);
			span->end_ns = ns_on(keeper, log, raw->end);
		}
		*event = (struct aligned_event){
			raw, span, .position = span->last ? span->last->position + 1 : 0};
		*(span->last ? &span->last->next : &span->first) = event;
		span->last = event;
	}
}

/* From the time of day that each host had. */
static double *guess_offsets(const GPtrArray *keepers)
{
	double *offsets_ns = g_new(double, keepers->len);

	for (unsigned i = 0; i < keepers->len; i++)
		offsets_ns[i] =
			(double)(int64_t)(((struct event_log *)keepers->pdata[i])->origin_unix_ns -
					  ((struct event_log *)keepers->pdata[0])->origin_unix_ns);
	return offsets_ns;
}

/* The origin of a log is when MPI_Init returned. */
static void count_from_first_origin(struct aligned_trace *aligned)
{
	double origin_ns = INFINITY;

	for (unsigned i = 0; i < aligned->tracks->len; i++) {
		const struct track *track = aligned->tracks->pdata[i];
		double since_ns =
			(double)track->first->first->raw->start * track->log->tick_s * 1e9;

		origin_ns = fmin(origin_ns, track->first->start_ns - since_ns);
	}
	for (size_t i = 0; i < aligned->span_count; i++) {
		aligned->spans[i].start_ns = round(aligned->spans[i].start_ns - origin_ns);
		aligned->spans[i].end_ns = round(aligned->spans[i].end_ns - origin_ns);
	}
}

struct aligned_trace aligned_trace_of(const struct run *run)
{
	const struct trace *trace = run->trace;
	g_autoptr(GArray) clock_of_log = g_array_new(false, false, sizeof(unsigned));
	g_autoptr(GPtrArray) keepers = choose_clocks(run, clock_of_log);
	double *offsets_ns = guess_offsets(keepers);
	struct aligned_trace aligned = {
		.run = run,
		.tracks = g_ptr_array_new_with_free_func(g_free),
		.events = g_new(struct aligned_event, trace->event_count),
		.spans = g_new(struct span, trace->event_count),
		.clock_count = keepers->len,
	};

	for (unsigned i = 0; i < trace->logs->len; i++) {
		unsigned clock = g_array_index(clock_of_log, unsigned, i);

		add_log(&aligned, trace_log(trace, i), clock, keepers->pdata[clock]);
	}
	pairing_find_partners(&aligned);
	if (aligned.clock_count > 1)
		clocks_align(&aligned, offsets_ns);
	g_free(offsets_ns);
	count_from_first_origin(&aligned);
	causality_enforce(&aligned);
	return aligned;
}

void aligned_trace_clear(struct aligned_trace *aligned)
{
	g_ptr_array_unref(aligned->tracks);
	g_free(aligned->events);
	g_free(aligned->spans);
}
