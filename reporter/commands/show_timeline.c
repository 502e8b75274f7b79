/* `mpi-profile show --timeline`: choosing the run, the ranks and the time span to print. */
#include <math.h>

#include "common/duration.h"
#include "reporter/analysis/efficiency.h"
#include "reporter/commands/show.h"
#include "reporter/render/exports/chrome.h"
#include "reporter/render/text/trace_report.h"
#include "reporter/util/error.h"
#include "reporter/util/log.h"

static bool parse_rank(char *text, uint32_t *rank)
{
	guint64 number = 0;
	bool is_number =
		g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, INT32_MAX, &number, NULL);

	*rank = (uint32_t)number;
	return is_number;
}

static GArray *parse_ranks(const char *text, GError **error)
{
	g_auto(GStrv) items = g_strsplit(text, ",", -1);
	g_autoptr(GArray) typed = ranges_new();
	GArray *ranges;

	for (char **item = items; *item; item++) {
		g_auto(GStrv) ends = g_strsplit(*item, "-", 2);
		struct range range;

		if (!ends[0] || !parse_rank(ends[0], &range.first) ||
		    !parse_rank(ends[ends[1] != NULL], &range.last) || range.first > range.last) {
			fail(error, "--ranks takes a list such as 0-3,8, not '%s'", text);
			return NULL;
		}
		g_array_append_val(typed, range);
	}
	g_array_sort(typed, compare_leading_ranks);
	ranges = ranges_new();
	for (unsigned i = 0, next = 0; i < typed->len; i++) {
		if (ranges_at(typed, i)->last >= next)
			ranges_append(ranges, MAX(ranges_at(typed, i)->first, next),
				      ranges_at(typed, i)->last);
		next = MAX(next, ranges_at(typed, i)->last + 1);
	}
	return ranges;
}

/* Leaves SECONDS as it is if TEXT is NULL. */
static bool parse_time(const char *text, double *seconds, GError **error)
{
	return !text || duration_parse(text, seconds) ||
	       fail(error, "'%s' is not a time since MPI_Init, such as 2.5, 40ms or 10min", text);
}

static const struct run *costliest_traced_run(const struct profile *profile)
{
	g_autoptr(GArray) order = profile_runs_by_cost(profile);

	for (unsigned i = 0; i < order->len; i++) {
		unsigned index = g_array_index(order, unsigned, i);
		const struct run *run = profile->runs->pdata[index];

		if (run->trace && order->len > 1)
			log_note("this is run %u of %u; --run picks another", index + 1,
				 order->len);
		if (run->trace)
			return run;
	}
	return NULL;
}

static const struct run *choose_run(const struct profile *profile, const char *text, GError **error)
{
	const struct run *run = text ? NULL : costliest_traced_run(profile);
	guint64 number;

	if (text &&
	    !g_ascii_string_to_unsigned(text, 10, 1, MAX(profile->runs->len, 1), &number, NULL)) {
		fail(error, "--run takes a number from 1 to %u, as `show --all` lists the runs",
		     profile->runs->len);
		return NULL;
	}
	if (text && profile->runs->len)
		run = profile->runs->pdata[number - 1];
	if (run && run->trace)
		return run;
	no_profile(error, run && run->lacks_samples_and_trace
				  ? "the trace of that run was dropped: the job has had too many"
				  : "there is no trace; run the job with --mpi-profile-opts=trace");
	return NULL;
}

bool show_parse_selection(const char *ranks, const char *from, const char *to,
			  struct trace_selection *selection, GArray **ranges, GError **error)
{
	*ranges = ranks ? parse_ranks(ranks, error) : NULL;
	*selection = (struct trace_selection){.ranks = *ranges, .to_s = INFINITY};
	return (!ranks || *ranges) && parse_time(from, &selection->from_s, error) &&
	       parse_time(to, &selection->to_s, error) &&
	       (selection->from_s <= selection->to_s || fail(error, "--from lies after --to"));
}

bool show_timeline(const struct profile *profile, const struct show_request *request,
		   GError **error)
{
	const struct run *run = choose_run(profile, request->run, error);

	if (!run)
		return false;
	if (chrome_print(stdout, run, request->selection) == 0)
		log_note("the trace has no call of those ranks at that time");
	if (trace_dropped(run->trace) || run->trace->unpaired) {
		struct text_buffer out = text_buffer_new(true);

		log_note("%s", trace_report_notes(&out, run));
		g_free(text_buffer_finish(&out));
	}
	return true;
}
