#include "reporter/render/text/sample_report.h"

#include "reporter/render/table.h"

/* Missing symbols or lines get a note only if they affect this share of the sampled time. */
#define NOTED_SHARE 0.02
/* A hot spot with a smaller share of the sampled time gets no row, even with --all. */
#define LISTED_SHARE 0.001

enum {
	FUNCTION_WIDTH = 36,
	LISTED_MPI_FUNCTIONS = 3,
	LISTED_INSIDE = 3, /* hot spots within each of those functions */
	NAMED_MODULES = 4, /* in the note on missing symbols */
};

static const char *module_name(struct text_buffer *out, const struct hot_spot *spot)
{
	return spot->location.module ? printable(out, basename(spot->location.module)) : "-";
}

char *format_hot_spot(const struct hot_spot *spot, long width)
{
	if (spot->location.caller)
		return format_caller(spot->location.caller, width);
	return g_strdup(spot->location.module ? "(no symbol)" : "(unknown code)");
}

static int by_mpi_function(const void *a, const void *b)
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

/* Adds up the included SPOTS that COMPARE finds equal. The sums are in descending order of time. */
static GArray *sum_by_key(const GArray *spots, bool (*is_included)(const struct hot_spot *),
			  GCompareFunc compare)
{
	GArray *sums = hot_spots_new();

	for (unsigned i = 0; i < spots->len; i++)
		if (is_included(hot_spots_at(spots, i)))
			g_array_append_vals(sums, hot_spots_at(spots, i), 1);
	sort_and_sum(sums, compare, add_time);
	g_array_sort(sums, hot_spots_by_descending_time);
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

GArray *sample_report_by_mpi_function(const struct stacks *stacks)
{
	return sum_by_key(stacks->functions, is_inside_mpi, by_mpi_function);
}

static bool has_room(const struct text_buffer *out, const struct hot_spot *spot, double all_s,
		     size_t listed, size_t limit)
{
	return spot->seconds >= LISTED_SHARE * all_s && (out->shows_all || listed < limit);
}

static void list_outside_mpi(struct text_buffer *out, const struct stacks *stacks, bool is_by_line)
{
	table_t *table =
		table_new(is_by_line ? "<Hot line|CPU time|Share|Least|Most|On rank"
				     : "<Hot function|CPU time|Share|Least|Most|On rank|<Module");
	const GArray *spots = is_by_line ? stacks->lines : stacks->functions;
	double all_s = stacks_sampled_s(stacks);
	long width = text_limit(out, FUNCTION_WIDTH);

	array_for_each(const struct hot_spot, spot, spots) {
		if (spot->inside || !has_room(out, spot, all_s, table_row_count(table), TOP_ROWS))
			continue;
		table_add_row(table,
			      keep(out, is_by_line ? format_location(&spot->location, width)
						   : format_hot_spot(spot, width)),
			      seconds(out, spot->seconds), percent(out, spot->seconds / all_s),
			      seconds(out, hot_spot_min_s(spot, stacks)),
			      seconds(out, spot->of_rank.max), decimal(out, spot->of_rank.max_rank),
			      module_name(out, spot));
	}
	table_finish(table, out->text);
}

static void list_inside_mpi(struct text_buffer *out, const struct stacks *stacks)
{
	g_autoptr(GArray) calls = sample_report_by_mpi_function(stacks);
	table_t *table = table_new("<Inside MPI|CPU time|Share|<Module");
	double all_s = stacks_sampled_s(stacks);

	for (unsigned c = 0; c < calls->len &&
			     has_room(out, hot_spots_at(calls, c), all_s, c, LISTED_MPI_FUNCTIONS);
	     c++) {
		const struct hot_spot *call = hot_spots_at(calls, c);
		unsigned listed = 0;

		table_add_row(table, printable(out, call->inside), seconds(out, call->seconds),
			      percent(out, call->seconds / all_s), "");
		array_for_each(const struct hot_spot, spot, stacks->functions) {
			const char *name;

			if (spot->inside != call->inside ||
			    !has_room(out, spot, all_s, listed++, LISTED_INSIDE))
				continue;
			name = shortened(out, format_hot_spot, spot, FUNCTION_WIDTH);
			table_add_row(table, formatted(out, "  %s", name),
				      seconds(out, spot->seconds),
				      percent(out, spot->seconds / all_s), module_name(out, spot));
		}
	}
	table_finish(table, out->text);
}

static void note_missing_symbols(struct text_buffer *note, const struct stacks *stacks)
{
	g_autoptr(GArray) modules = sum_by_key(stacks->functions, lacks_symbol, by_module);
	double min_s = NOTED_SHARE * stacks_sampled_s(stacks);
	unsigned count = 0;

	for (; count < MIN(modules->len, NAMED_MODULES) &&
	       hot_spots_at(modules, count)->seconds >= min_s;
	     count++)
		say(note, "%s%s", count ? ", " : " Symbols are missing from ",
		    module_name(note, hot_spots_at(modules, count)));
	if (count)
		say(note, ": install the debug files, and add --exe with the module's path.");
}

static double seconds_outside_mpi(const GArray *spots)
{
	double sum_s = 0;

	for (unsigned i = 0; i < spots->len; i++)
		sum_s += hot_spots_at(spots, i)->inside ? 0 : hot_spots_at(spots, i)->seconds;
	return sum_s;
}

char *sample_report_notes(const struct stacks *stacks)
{
	double sampled_s = stacks_sampled_s(stacks);
	struct text_buffer note = text_buffer_new(false);

	say(&note, "Sampled %s of CPU time, over all threads of %s.", seconds(&note, sampled_s),
	    counted(&note, stacks->ranks, "rank"));
	if (sampled_s < 1)
		say(&note, " That is too little for more than a hint.");
	/* A tenth of the CPU time, and 0.1 s for each rank, may go unsampled without a note. */
	if (sampled_s < 0.9 * stacks->cpu_s - 0.1 * stacks->ranks)
		say(&note, " Another %s was missed, as in threads that live for less than 50 ms.",
		    seconds(&note, stacks->cpu_s - sampled_s));
	note_missing_symbols(&note, stacks);
	if (seconds_outside_mpi(stacks->functions) > NOTED_SHARE * sampled_s &&
	    seconds_outside_mpi(stacks->lines) == 0)
		say(&note, " Source lines need a build with -g.");
	return text_buffer_finish(&note);
}

void sample_report_describe(struct text_buffer *out, const struct run *run)
{
	if (run->lacks_samples_and_trace)
		say(out, "\n" SAMPLES_AND_TRACE_DROPPED "\n");
	if (!run->stacks)
		return;
	list_outside_mpi(out, run->stacks, false);
	list_outside_mpi(out, run->stacks, true);
	list_inside_mpi(out, run->stacks);
	say(out, "\n");
	say_wrapped(out, "", keep(out, sample_report_notes(run->stacks)));
}
