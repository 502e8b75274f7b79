#include "reporter/render/text/report.h"

#include <math.h>

#include "reporter/analysis/efficiency.h"
#include "reporter/render/table.h"
#include "reporter/render/text/budget_report.h"
#include "reporter/render/text/callers_report.h"
#include "reporter/render/text/detail_tables.h"
#include "reporter/render/text/findings_report.h"
#include "reporter/render/text/overview.h"
#include "reporter/render/text/rank_states.h"
#include "reporter/render/text/regions_report.h"
#include "reporter/render/text/sample_report.h"
#include "reporter/render/text/trace_report.h"

#define CALLED_FROM "  from "

enum {
	CALLER_WIDTH = LOCATION_WIDTH - (sizeof(CALLED_FROM) - 1)
};

static void describe_efficiency(struct text_buffer *out, struct time_sums sums)
{
	struct efficiency efficiency = efficiency_of(sums);

	say(out, "\nTime in MPI          %6s  of the ranks' time",
	    percent(out, efficiency.mpi_share));
	if (sums.can_wait_s > 0 && sums.held_core_s > 0)
		say(out, "; waiting for other ranks: %s", percent(out, efficiency.wait_share));
	say(out, "\n");
	if (isnan(efficiency.parallel) || isnan(efficiency.load_balance)) {
		say(out, "Parallel efficiency unknown  %s\n",
		    sums.has_caveats ? "a run is partial in a way that could make it wrong"
		    : sums.has_unequal_intervals
			    ? "the ranks were profiled for unlike lengths of time"
			    : "it takes two ranks that worked to compare");
		return;
	}
	/* A high efficiency gets no praise, since it says nothing of what was lost outside MPI. */
	say(out, "Parallel efficiency  %6.3f  %s%.0f%% of the time was lost in MPI\n",
	    efficiency.parallel, efficiency.parallel < EFFICIENCY_ACCEPTABLE ? "low: " : "",
	    100 * (1 - efficiency.parallel));
	say(out,
	    "  Load balance       %6.3f  the average rank worked %.0f%% as long as the busiest\n",
	    efficiency.load_balance, 100 * efficiency.load_balance);
	/* A balance that would be printed as 1.000 is left out. */
	if (out->shows_all && efficiency.balance_between_nodes < 0.9995)
		say(out, "    Between nodes    %6.3f  and %.3f within them\n",
		    efficiency.balance_between_nodes, efficiency.balance_within_nodes);
	say(out,
	    "  Communication      %6.3f  MPI held up even the busiest rank %.0f%% of the time\n",
	    efficiency.communication, 100 * (1 - efficiency.communication));
	if (efficiency.is_estimated)
		say(out, "These are estimated: they leave out the MPI calls of all but the main "
			 "thread.\n");
}

static const char *waiting_text(struct text_buffer *out, const char *name,
				const struct call_stats *stats)
{
	if (!function_traits(name)->can_wait)
		return "-";
	return isnan(call_stats_wait_s(stats)) ? "unknown" : seconds(out, call_stats_wait_s(stats));
}

static void add_stats_row(struct text_buffer *out, table_t *table, const char *name,
			  const struct call_stats *stats, double elapsed_s, const char *last_cell)
{
	table_add_row(table, printable(out, name), decimal(out, stats->count),
		      marked_seconds(out, stats->seconds, stats->is_estimated),
		      is_init_or_finalize(name)
			      ? "-"
			      : percent(out, elapsed_s > 0 ? stats->seconds / elapsed_s : NAN),
		      waiting_text(out, name, stats), byte_size(out, stats->bytes), last_cell);
}

/* Returns whether a table that has LISTED rows takes another, for the function NAME. */
static bool has_room_for(const struct text_buffer *out, size_t listed, const char *name)
{
	return out->shows_all || (listed < TOP_ROWS && !is_init_or_finalize(name));
}

static void list_functions(struct text_buffer *out, const struct run *run, double elapsed_s)
{
	g_autoptr(GArray) functions = run_functions(run);
	table_t *table = table_new("<Function|Calls|Time|Share|Waiting|Bytes|Longest call");

	array_for_each(const struct function, function, functions)
		if (has_room_for(out, table_row_count(table), function->name))
			add_stats_row(out, table, function->name, &function->stats, elapsed_s,
				      seconds(out, function->stats.max_seconds));
	table_finish(table, out->text);
}

static void add_caller_rows(struct text_buffer *out, table_t *table, const GArray *stack)
{
	for (unsigned i = 1; i < stack_length_to_main(stack); i++) {
		const char *location =
			shortened(out, format_location, stack_frame(stack, i), CALLER_WIDTH);

		table_add_row(table, "", "", "", "", "", "",
			      formatted(out, CALLED_FROM "%s", location));
	}
}

/* Returns how many call sites were left out, not counting MPI_Init and MPI_Finalize. */
static unsigned list_sites(struct text_buffer *out, const struct run *run, double elapsed_s)
{
	table_t *table = table_new("<Call site|Calls|Time|Share|Waiting|Bytes|<Where");
	unsigned listed = 0;
	unsigned left_out = 0;

	pointers_for_each(const struct call_site, site, run->sites) {
		if (!has_room_for(out, listed, site->name)) {
			left_out += !is_init_or_finalize(site->name);
			continue;
		}
		add_stats_row(out, table, site->name, &site->stats, elapsed_s,
			      shortened(out, format_location, &site->location, LOCATION_WIDTH));
		add_caller_rows(out, table, site->stack);
		listed++;
	}
	table_finish(table, out->text);
	return left_out;
}

static void describe_mpi_time_by_rank(struct text_buffer *out, const struct run *run)
{
	g_autoptr(GArray) times_s = array_new(double);
	const struct rank *least = run_rank(run, 0), *most = least;
	unsigned count = run->ranks->len;

	if (count < 2)
		return;
	array_for_each(const struct rank, rank, run->ranks) {
		g_array_append_val(times_s, rank->mpi_s);
		least = rank->mpi_s < least->mpi_s ? rank : least;
		most = rank->mpi_s >= most->mpi_s ? rank : most;
	}
	g_array_sort(times_s, compare_doubles);
	say(out, "MPI time by rank: least %s (rank %u), median %s, most %s (rank %u)\n",
	    seconds(out, least->mpi_s), least->rank,
	    seconds(out, (g_array_index(times_s, double, (count - 1) / 2) +
			  g_array_index(times_s, double, count / 2)) /
				 2),
	    seconds(out, most->mpi_s), most->rank);
}

static void describe_calls(struct text_buffer *out, const struct run *run, bool is_costliest)
{
	double elapsed_s = time_sums_of_run(run).elapsed_s;
	const char *advice = is_costliest ? callers_report_advice(out, run) : NULL;
	unsigned left_out;

	regions_report_describe(out, run);
	list_functions(out, run, elapsed_s);
	left_out = list_sites(out, run, elapsed_s);
	callers_report_describe(out, run);
	if (out->shows_all)
		detail_tables_describe(out, run);
	say(out, "\n");
	describe_mpi_time_by_rank(out, run);
	budget_report_describe_usage(out, run);
	say(out, "Sums over ranks, from MPI_Init to MPI_Finalize.");
	if (left_out)
		say(out, " --all lists %s.", counted(out, left_out, "more site"));
	say(out, "\n");
	explain_marks(out);
	if (advice)
		say_wrapped(out, "", advice);
	sample_report_describe(out, run);
	trace_report_describe(out, run);
}

static const char *step_names(struct text_buffer *out, const struct run *run)
{
	g_autoptr(GPtrArray) steps = run_steps(run);

	g_ptr_array_add(steps, NULL);
	return keep(out,
		    format_head(keep(out, g_strjoinv(",", (char **)steps->pdata)), LOCATION_WIDTH));
}

/* Outside Slurm the table has no column for the steps, and ignores that cell. */
static void list_runs(struct text_buffer *out, const struct profile *profile, const GArray *order)
{
	table_t *table = table_new(
		profile->cluster ? "Run|Ranks|Time|In MPI|Efficiency|<State|<Command|<Step"
				 : "Run|Ranks|Time|In MPI|Efficiency|<State|<Command");

	for (unsigned i = 0; i < order->len && has_room_for(out, i, ""); i++) {
		unsigned index = g_array_index(order, unsigned, i);
		const struct run *run = profile->runs->pdata[index];
		struct time_sums sums = time_sums_of_run(run);
		struct efficiency efficiency = efficiency_of(sums);

		table_add_row(table, decimal(out, index + 1), decimal(out, run->size),
			      seconds(out, sums.duration_s), percent(out, efficiency.mpi_share),
			      isnan(efficiency.parallel)
				      ? "-"
				      : formatted(out, "%.3f", efficiency.parallel),
			      run_state_name(run),
			      shortened(out, format_tail, run->command, LOCATION_WIDTH),
			      step_names(out, run));
	}
	table_finish(table, out->text);
}

/* Without --all, only the costliest run is described, but another may have hung or crashed. */
static void describe_last_unfinished_run(struct text_buffer *out, const struct profile *profile,
					 unsigned described_index)
{
	for (unsigned index = profile->runs->len; index-- > 0;) {
		const struct run *run = profile->runs->pdata[index];

		if (run_unfinished_ranks(run) == 0 && run_ranks_in_finalize(run) == 0 &&
		    !run->caveats)
			continue;
		if (index != described_index) {
			say(out, "\n");
			overview_describe_run(out, formatted(out, "Run %u", index + 1), run);
			rank_states_describe(out, run);
		}
		return;
	}
}

static void describe_several_runs(struct text_buffer *out, const char *title,
				  const struct profile *profile, const struct budget *budget,
				  const GPtrArray *findings)
{
	g_autoptr(GArray) order = profile_runs_by_cost(profile);

	say(out, "%s: %s, %s\n", title, counted(out, order->len, "MPI run"),
	    profile_state_name(profile_state(profile)));
	overview_describe_missing(out, profile);
	if (order->len > 0) {
		budget_report_describe(out, profile, budget, findings);
		describe_efficiency(out, time_sums_of_profile(profile));
	}
	findings_report_describe(out, profile, findings);
	if (order->len == 0)
		return;
	list_runs(out, profile, order);
	for (unsigned i = 0; i < (out->shows_all ? order->len : 1); i++) {
		unsigned index = g_array_index(order, unsigned, i);
		const struct run *run = profile->runs->pdata[index];

		say(out, "\n");
		overview_describe_run(
			out, formatted(out, "Run %u%s", index + 1, i ? "" : ", the costliest"),
			run);
		rank_states_describe(out, run);
		if (out->shows_all)
			describe_efficiency(out, time_sums_of_run(run));
		describe_calls(out, run, i == 0);
	}
	if (!out->shows_all)
		describe_last_unfinished_run(out, profile, g_array_index(order, unsigned, 0));
}

char *report_render(const struct profile *profile, bool shows_all)
{
	g_autoptr(budget_t) budget = budget_of(profile);
	g_autoptr(GPtrArray) findings = findings_of(profile, budget);
	struct text_buffer out = text_buffer_new(shows_all);
	const char *title = overview_title(&out, profile);

	if (profile->runs->len == 1) {
		overview_describe_run(&out, title, profile->runs->pdata[0]);
		overview_describe_missing(&out, profile);
		budget_report_describe(&out, profile, budget, findings);
		rank_states_describe(&out, profile->runs->pdata[0]);
		describe_efficiency(&out, time_sums_of_profile(profile));
		findings_report_describe(&out, profile, findings);
		describe_calls(&out, profile->runs->pdata[0], true);
	} else {
		describe_several_runs(&out, title, profile, budget, findings);
	}
	return text_buffer_finish(&out);
}
