#include "reporter/render/text/trace_report.h"

#include <math.h>

#include "reporter/render/table.h"

static void list_late_senders(struct text_buffer *out, const struct trace *trace)
{
	table_t *table = table_new("<Late senders|Calls|Time|Lost|Most to rank|<Where");

	for (unsigned i = 0; i < trace->late_senders->len && (out->shows_all || i < TOP_ROWS);
	     i++) {
		const struct late_sender *site = trace_late_sender(trace, i);

		table_add_row(table, printable(out, site->name), decimal(out, site->count),
			      seconds(out, site->seconds), seconds(out, site->late_s),
			      site->late_s > 0 ? decimal(out, site->late_rank) : "-",
			      shortened(out, format_location, &site->location, LOCATION_WIDTH));
	}
	table_finish(table, out->text);
}

const char *trace_report_notes(struct text_buffer *out, const struct run *run)
{
	const struct trace *trace = run->trace;
	struct text_buffer note = text_buffer_new(false);

	say(&note, "The trace has %s of %s.", counted(out, trace->event_count, "event"),
	    counted(out, trace->logs->len, "rank"));
	if (trace_dropped(trace))
		say(&note, " Between the first and the latest, it dropped %" PRIu64 ".",
		    trace_dropped(trace));
	if (trace->unpaired)
		say(&note, " The sends of %s are not known.",
		    counted(out, trace->unpaired, "receive"));
	if (isnan(trace->clock_error_s))
		say(&note, " Its messages do not tell how well the nodes' clocks agree.");
	else if (run_host_count(run) > 1)
		say(&note, " The nodes' clocks are aligned to within %s.",
		    seconds(out, trace->clock_error_s));
	return keep(out, text_buffer_finish(&note));
}

void trace_report_describe(struct text_buffer *out, const struct run *run)
{
	if (!run->trace)
		return;
	list_late_senders(out, run->trace);
	say(out, "\n");
	say_wrapped(out, "", trace_report_notes(out, run));
}
