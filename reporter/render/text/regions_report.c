#include "reporter/render/text/regions_report.h"

#include "reporter/analysis/efficiency.h"
#include "reporter/render/table.h"

enum {
	LISTED_REGIONS = 16,
	NAME_WIDTH = 24
};

static int by_descending_time(const void *a, const void *b)
{
	return ORDER(((const struct region *)b)->seconds, ((const struct region *)a)->seconds);
}

static int by_descending_call_time(const void *a, const void *b)
{
	return ORDER(((const struct region_function *)b)->seconds,
		     ((const struct region_function *)a)->seconds);
}

static GArray *functions_by_time(const struct region *region)
{
	GArray *functions = array_copy(region->functions);

	g_array_sort(functions, by_descending_call_time);
	return functions;
}

static void add_region_row(struct text_buffer *out, table_t *table, const struct region *region,
			   double elapsed_s)
{
	g_autoptr(GArray) functions = functions_by_time(region);
	double mean_work_s = (region->seconds - region->mpi_s) / region->ranks;

	table_add_row(
		table,
		formatted(out, "%s%s", shortened(out, format_head, region->name, NAME_WIDTH),
			  region->is_unfinished ? "*" : ""),
		decimal(out, region->ranks),
		formatted(out, "%.0f", (double)region->entries / region->ranks),
		seconds(out, region->seconds / region->ranks),
		percent(out, region->seconds / elapsed_s),
		percent(out, region->mpi_s / region->seconds),
		region->ranks > 1 && region->max_work_s > 0
			? formatted(out, "%.3f", mean_work_s / region->max_work_s)
			: "-",
		functions->len
			? printable(out, g_array_index(functions, struct region_function, 0).name)
			: "-");
}

static void list_functions(struct text_buffer *out, const GArray *regions)
{
	table_t *table = table_new("<Region|<Function|Calls|Time|Bytes");

	array_for_each(const struct region, region, regions) {
		g_autoptr(GArray) functions = functions_by_time(region);

		array_for_each(const struct region_function, function, functions)
			table_add_row(table, printable(out, region->name),
				      printable(out, function->name), decimal(out, function->count),
				      seconds(out, function->seconds),
				      byte_size(out, function->bytes));
	}
	table_finish(table, out->text);
}

void regions_report_describe(struct text_buffer *out, const struct run *run)
{
	g_autoptr(GArray) regions = array_new(struct region);
	double elapsed_s = run->regions ? time_sums_of_run(run).elapsed_s : 0;
	bool has_unfinished = false;
	table_t *table;

	if (!run->regions)
		return;
	pointers_for_each(const struct region, region, run->regions)
		g_array_append_vals(regions, region, 1);
	g_array_sort(regions, by_descending_time);
	g_array_set_size(regions, MIN(regions->len, text_limit(out, LISTED_REGIONS)));
	table = table_new("<Region|Ranks|Entered|Time|Share|In MPI|Balance|<Costliest call");
	array_for_each(const struct region, region, regions) {
		add_region_row(out, table, region, elapsed_s);
		has_unfinished |= region->is_unfinished;
	}
	table_finish(table, out->text);
	say(out, "Means over the ranks that entered a region, with the regions inside it.\n");
	if (has_unfinished)
		say(out,
		    "A rank has not left a region with *, whose latest calls are not listed.\n");
	if (regions->len < run->regions->len)
		say(out, "--all lists %s.\n",
		    counted(out, run->regions->len - regions->len, "more region"));
	if (run->lacks_regions)
		say(out, "Some regions are missing: the program has named too many.\n");
	if (out->shows_all)
		list_functions(out, regions);
}
