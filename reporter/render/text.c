#include "reporter/render/text.h"

#include <inttypes.h>
#include <math.h>

#include "reporter/model/arrays.h"
#include "reporter/model/efficiency.h"
#include "reporter/render/details.h"
#include "reporter/render/heading.h"
#include "reporter/render/option_text.h"
#include "reporter/render/positions.h"
#include "reporter/render/table.h"

#define CALLED_FROM "  from "

enum {
	CALLER_WIDTH = PLACE_WIDTH - (sizeof(CALLED_FROM) - 1)
};

static const char *verdict(struct efficiency efficiency)
{
	if (efficiency.parallel >= EFFICIENCY_ACCEPTABLE)
		return "good";
	/* Beyond what the totals show as uneven work. */
	if (efficiency.wait_share - (efficiency.communication - efficiency.parallel) >
	    (1 - efficiency.parallel) / 2)
		return "low, mainly from late ranks";
	return efficiency.load_balance < efficiency.communication
		       ? "low, mainly from uneven work"
		       : "low, mainly from communication";
}

static void describe_efficiency(struct page *page, struct usage usage)
{
	struct efficiency efficiency = efficiency_of(usage);

	say(page, "\nTime in MPI          %6s  of the ranks' time",
	    percent(page, efficiency.mpi_share));
	if (usage.synchronizing_s > 0 && usage.held_core_s > 0)
		say(page, "; waiting in collectives: %s", percent(page, efficiency.wait_share));
	say(page, "\n");
	if (isnan(efficiency.parallel) || isnan(efficiency.load_balance)) {
		say(page, "Parallel efficiency unknown  %s\n",
		    usage.has_caveats ? "a run is partial in a way that could make it wrong"
		    : usage.has_unlike_windows
			    ? "the ranks were profiled for unlike lengths of time"
			    : "it takes two ranks that worked to compare");
		return;
	}
	say(page, "Parallel efficiency  %6.3f  %s: %.0f%% of core time was lost\n",
	    efficiency.parallel, verdict(efficiency), 100 * (1 - efficiency.parallel));
	say(page,
	    "  Load balance       %6.3f  the average rank worked %.0f%% as long as the busiest\n",
	    efficiency.load_balance, 100 * efficiency.load_balance);
	if (page->everything && efficiency.balance_between_nodes < 0.9995)
		say(page, "    Between nodes    %6.3f  and %.3f within them\n",
		    efficiency.balance_between_nodes, efficiency.balance_within_nodes);
	say(page,
	    "  Communication      %6.3f  MPI held up even the busiest rank %.0f%% of the time\n",
	    efficiency.communication, 100 * (1 - efficiency.communication));
	if (efficiency.is_estimated)
		say(page, "These are estimated: they leave out the MPI calls of all but the main "
			  "thread.\n");
}

static const char *waiting(struct page *page, const char *name, const struct tally *tally)
{
	if (!function_synchronizes(name))
		return "-";
	return isnan(tally_wait_s(tally)) ? "unknown" : seconds(page, tally_wait_s(tally));
}

static void add_tally_row(struct page *page, struct table *table, const char *name,
			  const struct tally *tally, double elapsed_s, const char *last)
{
	table_add_row(
		table,
		(const char *[]){
			keep(page, words_printable(name)),
			keep(page, g_strdup_printf("%" PRIu64, tally->count)),
			marked_seconds(page, tally->seconds, tally->is_estimated),
			function_is_outside_window(name)
				? "-"
				: percent(page, elapsed_s > 0 ? tally->seconds / elapsed_s : NAN),
			waiting(page, name, tally),
			keep(page, words_bytes(tally->bytes)),
			last,
		});
}

static bool has_room_for(const struct page *page, size_t listed, const char *name)
{
	return page->everything || (listed < TOP_ROWS && !function_is_outside_window(name));
}

static void list_functions(struct page *page, const struct run *run, double elapsed_s)
{
	g_autoptr(GArray) functions = run_functions(run);
	struct table *table = table_new("<Function|Calls|Time|Share|Waiting|Bytes|Longest call");

	for (unsigned i = 0; i < functions->len; i++) {
		const struct function *function = &g_array_index(functions, struct function, i);

		if (has_room_for(page, table_row_count(table), function->name))
			add_tally_row(page, table, function->name, &function->tally, elapsed_s,
				      seconds(page, function->tally.max_seconds));
	}
	table_finish(table, page->text);
}

static void add_caller_rows(struct page *page, struct table *table, const GArray *stack)
{
	for (unsigned i = 1; i < stack_length_to_main(stack); i++) {
		const char *place =
			keep(page, words_place(stack_frame(stack, i), width(page, CALLER_WIDTH)));

		table_add_row(table,
			      (const char *[]){"", "", "", "", "", "",
					       keep(page, g_strconcat(CALLED_FROM, place, NULL))});
	}
}

/* Returns how many sites found no room. */
static unsigned list_sites(struct page *page, const struct run *run, double elapsed_s)
{
	struct table *table = table_new("<Call site|Calls|Time|Share|Waiting|Bytes|<Where");
	unsigned listed = 0;
	unsigned left_out = 0;

	for (unsigned i = 0; i < run->sites->len; i++) {
		const struct site *site = run->sites->pdata[i];

		if (!has_room_for(page, listed, site->name)) {
			left_out += !function_is_outside_window(site->name);
			continue;
		}
		add_tally_row(page, table, site->name, &site->tally, elapsed_s,
			      keep(page, words_place(&site->place, width(page, PLACE_WIDTH))));
		add_caller_rows(page, table, site->stack);
		listed++;
	}
	table_finish(table, page->text);
	return left_out;
}

static int by_mpi_time(const void *a, const void *b)
{
	double first_s = ((const struct rank *)a)->mpi_s;
	double second_s = ((const struct rank *)b)->mpi_s;

	return (first_s > second_s) - (first_s < second_s);
}

static void describe_spread(struct page *page, const struct run *run)
{
	g_autoptr(GArray) sorted = array_copy(run->ranks);
	const struct rank *ranks = (const struct rank *)sorted->data;
	unsigned count = sorted->len;

	if (count < 2)
		return;
	g_array_sort(sorted, by_mpi_time);
	say(page, "MPI time by rank: least %s (rank %u), median %s, most %s (rank %u)\n",
	    seconds(page, ranks[0].mpi_s), ranks[0].rank,
	    seconds(page, (ranks[(count - 1) / 2].mpi_s + ranks[count / 2].mpi_s) / 2),
	    seconds(page, ranks[count - 1].mpi_s), ranks[count - 1].rank);
}

static void describe_calls(struct page *page, const struct run *run)
{
	double elapsed_s = usage_of_run(run).elapsed_s;
	unsigned left_out;

	list_functions(page, run, elapsed_s);
	left_out = list_sites(page, run, elapsed_s);
	if (page->everything)
		details_tables(page, run);
	say(page, "\n");
	describe_spread(page, run);
	say(page, "Sums over ranks, from MPI_Init to MPI_Finalize.");
	if (left_out)
		say(page, " --all lists %s.", counted(page, left_out, "more site"));
	say(page, "\n");
	explain_marks(page);
	option_text_describe(page, run);
}

static const char *step_names(struct page *page, const struct run *run)
{
	g_autoptr(GPtrArray) steps = run_steps(run);

	g_ptr_array_add(steps, NULL);
	return keep(page,
		    words_head(keep(page, g_strjoinv(",", (char **)steps->pdata)), PLACE_WIDTH));
}

static void list_runs(struct page *page, const struct profile *profile, const GArray *order)
{
	struct table *table = table_new(
		profile->cluster ? "Run|Ranks|Time|In MPI|Efficiency|<State|<Command|<Step"
				 : "Run|Ranks|Time|In MPI|Efficiency|<State|<Command");

	for (unsigned i = 0; i < order->len && has_room_for(page, i, ""); i++) {
		unsigned index = g_array_index(order, unsigned, i);
		const struct run *run = profile->runs->pdata[index];
		struct usage usage = usage_of_run(run);
		struct efficiency efficiency = efficiency_of(usage);

		table_add_row(
			table,
			(const char *[]){
				keep(page, g_strdup_printf("%u", index + 1)),
				keep(page, g_strdup_printf("%u", run->size)),
				seconds(page, usage.span_s),
				percent(page, efficiency.mpi_share),
				isnan(efficiency.parallel)
					? "-"
					: keep(page, g_strdup_printf("%.3f", efficiency.parallel)),
				run_state_name(run),
				keep(page, words_tail(run->command, width(page, PLACE_WIDTH))),
				step_names(page, run),
			});
	}
	table_finish(table, page->text);
}

/* The run that hung or crashed need not be the costliest. */
static void describe_last_unfinished_run(struct page *page, const struct profile *profile,
					 unsigned described)
{
	for (unsigned index = profile->runs->len; index-- > 0;) {
		const struct run *run = profile->runs->pdata[index];

		if (run_unfinished_ranks(run) == 0 && run_ranks_in_finalize(run) == 0 &&
		    !run->caveats)
			continue;
		if (index != described) {
			say(page, "\n");
			heading_of_run(page, keep(page, g_strdup_printf("Run %u", index + 1)), run);
			positions_describe(page, run);
		}
		return;
	}
}

static void describe_several_runs(struct page *page, const char *title,
				  const struct profile *profile)
{
	g_autoptr(GArray) order = profile_runs_by_cost(profile);

	say(page, "%s: %s, %s\n", title, counted(page, order->len, "MPI run"),
	    profile_state_name(profile_state(profile)));
	heading_of_gaps(page, profile);
	if (order->len == 0) {
		details_findings(page, profile);
		return;
	}
	describe_efficiency(page, usage_of_profile(profile));
	details_findings(page, profile);
	list_runs(page, profile, order);
	for (unsigned i = 0; i < (page->everything ? order->len : 1); i++) {
		unsigned index = g_array_index(order, unsigned, i);
		const struct run *run = profile->runs->pdata[index];

		say(page, "\n");
		heading_of_run(page,
			       keep(page, g_strdup_printf("Run %u%s", index + 1,
							  i ? "" : ", the costliest")),
			       run);
		positions_describe(page, run);
		if (page->everything)
			describe_efficiency(page, usage_of_run(run));
		describe_calls(page, run);
	}
	if (!page->everything)
		describe_last_unfinished_run(page, profile, g_array_index(order, unsigned, 0));
}

char *text_render(const struct profile *profile, bool everything)
{
	struct page page = page_new(everything);
	const char *title = heading_title(&page, profile);

	if (profile->runs->len == 1) {
		heading_of_run(&page, title, profile->runs->pdata[0]);
		heading_of_gaps(&page, profile);
		positions_describe(&page, profile->runs->pdata[0]);
		describe_efficiency(&page, usage_of_profile(profile));
		details_findings(&page, profile);
		describe_calls(&page, profile->runs->pdata[0]);
	} else {
		describe_several_runs(&page, title, profile);
	}
	return page_finish(&page);
}
