#include "reporter/model/trace.h"

#include <math.h>

struct trace *trace_new(void)
{
	struct trace *trace = g_new0(struct trace, 1);

	trace->logs = array_new(struct event_log);
	trace->late_senders = array_new(struct late_sender);
	trace->clock_error_s = NAN;
	return trace;
}

void trace_free(struct trace *trace)
{
	for (unsigned i = 0; i < trace->logs->len; i++)
		g_array_unref(trace_log(trace, i)->events);
	g_array_unref(trace->logs);
	g_array_unref(trace->late_senders);
	g_free(trace);
}

void trace_add(struct trace *trace, struct event_log log)
{
	trace->event_count += log.events->len;
	g_array_append_val(trace->logs, log);
}

void trace_merge(struct trace *sum, struct trace *more, const uint32_t *numbers)
{
	array_for_each(struct event_log, log, more->logs) {
		for (unsigned e = 0; e < log->events->len; e++)
			log_event(log, e)->frame = numbers[log_event(log, e)->frame];
		trace_add(sum, *log);
	}
	g_array_set_size(more->logs, 0);
	more->event_count = 0;
}

uint64_t trace_dropped(const struct trace *trace)
{
	uint64_t count = 0;

	for (unsigned i = 0; i < trace->logs->len; i++)
		count = add_counts(count, trace_log(trace, i)->dropped);
	return count;
}
