#include "reporter/render/text/sample_and_trace.h"

#include <inttypes.h>
#include <math.h>

#include "reporter/render/table.h"

/* A smaller share of the samples is not worth a note, nor a row even under --all. */
#define NOTED_SHARE 0.02
#define LISTED_SHARE 0.001

enum {
	LINE_WIDTH = 80,
	FUNCTION_WIDTH = 36,
	LISTED_MPI_FUNCTIONS = 3,
	LISTED_INSIDE = 3,
	NAMED_MODULES = 4,
};

static const char *module_name(struct text_buffer *out, const struct hot_spot *spot)
{
	return spot->location.module ? keep(out, format_printable(basename(spot->location.module)))
				     : "-";
}

const char *hot_spot_name(struct text_buffer *out, const struct hot_spot *spot, long width)
{
	if (spot->location.caller)
		return keep(out, format_caller(spot->location.caller, width));
	return spot->location.module ? "(no symbol)" : "(unknown code)";
}

static int by_inside(const void *a, const void *b)
{
	return g_strcmp0(((const struct hot_spot *)a)->inside,
			 ((const struct hot_spot *)b)->inside);
}

static int by_module(const void *a, const void *b)
{
	return g_strcmp0(((const struct hot_spot *)a)->location.module,
			 ((const struct hot_spot *)b)->location.module);
}

static void add_time(void *sum, const void *more)
{
	((struct hot_spot *)sum)->seconds += ((const struct hot_spot *)more)->seconds;
}

static GArray *sum_up(const GArray *spots, bool (*counts)(const struct hot_spot *),
		      GCompareFunc compare)
{
	GArray *sums = hot_spots_new();

	for (unsigned i = 0; i < spots->len; i++)
		if (counts(hot_spots_at(spots, i)))
			g_array_append_vals(sums, hot_spots_at(spots, i), 1);
	sort_and_join(sums, compare, add_time);
	g_array_sort(sums, hot_spots_by_falling_time);
	return sums;
}

static bool is_inside_mpi(const struct hot_spot *spot)
{
	return spot->inside != NULL;
}

static bool lacks_symbol(const struct hot_spot *spot)
{
	return spot->location.module && spot->location.module[0] == '/' && !spot->location.caller;
}

GArray *hot_spots_by_mpi_function(const struct stacks *stacks)
{
	return sum_up(stacks->functions, is_inside_mpi, by_inside);
}

static bool has_room(const struct text_buffer *out, const struct hot_spot *spot, double all_s,
		     size_t listed, size_t limit)
{
	return spot->seconds >= LISTED_SHARE * all_s && (out->everything || listed < limit);
}

static void list_own_spots(struct text_buffer *out, const struct stacks *stacks, bool is_by_line)
{
	struct table *table =
		table_new(is_by_line ? "<Hot line|CPU time|Share|Least|Most|On rank"
				     : "<Hot function|CPU time|Share|Least|Most|On rank|<Module");
	const GArray *spots = is_by_line ? stacks->lines : stacks->functions;
	double all_s = stacks_sampled_s(stacks);

	for (unsigned i = 0; i < spots->len; i++) {
		const struct hot_spot *spot = hot_spots_at(spots, i);

		if (spot->inside || !has_room(out, spot, all_s, table_row_count(table), TOP_ROWS))
			continue;
		table_add_row(
			table,
			(const char *[]){
				is_by_line ? keep(out, format_location(&spot->location,
								       width(out, FUNCTION_WIDTH)))
					   : hot_spot_name(out, spot, width(out, FUNCTION_WIDTH)),
				seconds(out, spot->seconds),
				percent(out, spot->seconds / all_s),
				seconds(out, hot_spot_least_s(spot, stacks)),
				seconds(out, spot->of_rank.max),
				keep(out, g_strdup_printf("%u", spot->of_rank.max_rank)),
				module_name(out, spot),
			});
	}
	table_finish(table, out->text);
}

static void list_inside_mpi(struct text_buffer *out, const struct stacks *stacks)
{
	g_autoptr(GArray) calls = hot_spots_by_mpi_function(stacks);
	struct table *table = table_new("<Inside MPI|CPU time|Share|<Module");
	double all_s = stacks_sampled_s(stacks);

	for (unsigned c = 0; c < calls->len &&
			     has_room(out, hot_spots_at(calls, c), all_s, c, LISTED_MPI_FUNCTIONS);
	     c++) {
		const struct hot_spot *call = hot_spots_at(calls, c);
		unsigned listed = 0;

		table_add_row(table, (const char *[]){keep(out, format_printable(call->inside)),
						      seconds(out, call->seconds),
						      percent(out, call->seconds / all_s), ""});
		for (unsigned i = 0; i < stacks->functions->len; i++) {
			const struct hot_spot *spot = hot_spots_at(stacks->functions, i);
			const char *name;

			if (spot->inside != call->inside ||
			    !has_room(out, spot, all_s, listed++, LISTED_INSIDE))
				continue;
			name = hot_spot_name(out, spot, width(out, FUNCTION_WIDTH));
			table_add_row(table,
				      (const char *[]){keep(out, g_strconcat("  ", name, NULL)),
						       seconds(out, spot->seconds),
						       percent(out, spot->seconds / all_s),
						       module_name(out, spot)});
		}
	}
	table_finish(table, out->text);
}

static void note_missing_symbols(struct text_buffer *out, GString *note,
				 const struct stacks *stacks)
{
	g_autoptr(GArray) modules = sum_up(stacks->functions, lacks_symbol, by_module);
	double least_s = NOTED_SHARE * stacks_sampled_s(stacks);
	unsigned count = 0;

	for (; count < MIN(modules->len, NAMED_MODULES) &&
	       hot_spots_at(modules, count)->seconds >= least_s;
	     count++)
		g_string_append_printf(note, "%s%s", count ? ", " : " Symbols are missing from ",
				       module_name(out, hot_spots_at(modules, count)));
	if (count)
		g_string_append(note,
				": install the debug files, and add --exe with the module's path.");
}

static double own_seconds(const GArray *spots)
{
	double sum_s = 0;

	for (unsigned i = 0; i < spots->len; i++)
		sum_s += hot_spots_at(spots, i)->inside ? 0 : hot_spots_at(spots, i)->seconds;
	return sum_s;
}

const char *sample_notes(struct text_buffer *out, const struct run *run)
{
	const struct stacks *stacks = run->stacks;
	double sampled_s = stacks_sampled_s(stacks);
	GString *note = g_string_new(NULL);

	g_string_printf(note, "Sampled %s of CPU time, over all threads of %s.",
			seconds(out, sampled_s), counted(out, stacks->ranks, "rank"));
	if (sampled_s < 1)
		g_string_append(note, " That is too little for more than a hint.");
	if (sampled_s < 0.9 * stacks->cpu_s - 0.1 * stacks->ranks)
		g_string_append_printf(
			note,
			" Another %s was missed, as in threads that live for less than 50 ms.",
			seconds(out, stacks->cpu_s - sampled_s));
	note_missing_symbols(out, note, stacks);
	if (own_seconds(stacks->functions) > NOTED_SHARE * sampled_s &&
	    own_seconds(stacks->lines) == 0)
		g_string_append(note, " Source lines need a build with -g.");
	return keep(out, g_string_free(note, false));
}

static void list_late_senders(struct text_buffer *out, const struct trace *trace)
{
	struct table *table = table_new("<Late senders|Calls|Time|Lost|Most to rank|<Where");

	for (unsigned i = 0; i < trace->late_senders->len && (out->everything || i < TOP_ROWS);
	     i++) {
		const struct late_sender *site = trace_late_sender(trace, i);

		table_add_row(
			table,
			(const char *[]){
				keep(out, format_printable(site->name)),
				keep(out, g_strdup_printf("%" PRIu64, site->count)),
				seconds(out, site->seconds),
				seconds(out, site->late_s),
				site->late_s > 0 ? keep(out, g_strdup_printf("%u", site->late_rank))
						 : "-",
				keep(out,
				     format_location(&site->location, width(out, LOCATION_WIDTH))),
			});
	}
	table_finish(table, out->text);
}

const char *trace_notes(struct text_buffer *out, const struct run *run)
{
	const struct trace *trace = run->trace;
	GString *note = g_string_new(NULL);

	g_string_printf(note, "The trace has %s of %s.", counted(out, trace->event_count, "event"),
			counted(out, trace->logs->len, "rank"));
	if (trace_dropped(trace))
		g_string_append_printf(note,
				       " Between the first and the latest, it dropped %" PRIu64 ".",
				       trace_dropped(trace));
	if (trace->unpaired)
		g_string_append_printf(note, " The sends of %s are not known.",
				       counted(out, trace->unpaired, "receive"));
	if (isnan(trace->clock_error_s))
		g_string_append(note,
				" Its messages do not tell how well the nodes' clocks agree.");
	else if (run_host_count(run) > 1)
		g_string_append_printf(note, " The nodes' clocks are aligned to within %s.",
				       seconds(out, trace->clock_error_s));
	return keep(out, g_string_free(note, false));
}

static void say_note(struct text_buffer *out, const char *note)
{
	say(out, "\n%s", keep(out, format_wrapped(note, "", LINE_WIDTH)));
}

void sample_and_trace_describe(struct text_buffer *out, const struct run *run)
{
	if (run->has_dropped_options)
		say_note(out, SAMPLES_AND_TRACE_DROPPED);
	if (run->stacks) {
		list_own_spots(out, run->stacks, false);
		list_own_spots(out, run->stacks, true);
		list_inside_mpi(out, run->stacks);
		say_note(out, sample_notes(out, run));
	}
	if (run->trace) {
		list_late_senders(out, run->trace);
		say_note(out, trace_notes(out, run));
	}
}
