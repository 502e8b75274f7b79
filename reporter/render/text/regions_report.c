#include "reporter/render/text/regions_report.h"

#include "reporter/analysis/efficiency.h"
#include "reporter/render/table.h"

enum {
	LISTED_REGIONS = 16,
	NAME_WIDTH = 24
};

static void add_region_row(struct text_buffer *out, table_t *table, const struct region *region,
			   double elapsed_s)
{
	g_autoptr(GArray) functions = region_functions_by_time(region);

	table_add_row(
		table,
		formatted(out, "%s%s", shortened(out, format_head, region->name, NAME_WIDTH),
			  region->is_unfinished ? "*" : ""),
		decimal(out, region->ranks),
		formatted(out, "%.0f", (double)region->entries / region->ranks),
		seconds(out, region->seconds / region->ranks),
		percent(out, region->seconds / elapsed_s),
		percent(out, region->mpi_s / region->seconds),
		isnan(region_balance(region)) ? "-"
					      : formatted(out, "%.3f", region_balance(region)),
		functions->len
			? printable(out, g_array_index(functions, struct region_function, 0).name)
			: "-");
}

static void list_functions(struct text_buffer *out, const GArray *regions)
{
	table_t *table = table_new("<Region|<Function|Calls|Time|Bytes");

	array_for_each(const struct region, region, regions) {
		g_autoptr(GArray) functions = region_functions_by_time(region);

		array_for_each(const struct region_function, function, functions)
			table_add_row(table, printable(out, region->name),
				      printable(out, function->name), decimal(out, function->count),
				      seconds(out, function->seconds),
				      byte_size(out, function->bytes));
	}
	table_finish(table, out->text);
}

void regions_report_explain(struct text_buffer *out, const struct run *run, const GArray *listed)
{
	bool has_unfinished = false;

	array_for_each(const struct region, region, listed)
		has_unfinished |= region->is_unfinished;
	say(out, "Means over the ranks that entered a region, with the regions inside it.\n");
	if (has_unfinished)
		say(out,
		    "A rank has not left a region with *, whose latest calls are not listed.\n");
	if (listed->len < run->regions->len)
		say(out, "--all lists %s.\n",
		    counted(out, run->regions->len - listed->len, "more region"));
	if (run->lacks_regions)
		say(out, "Some regions are missing: the program has named too many.\n");
}

void regions_report_describe(struct text_buffer *out, const struct run *run)
{
	g_autoptr(GArray) regions = run->regions ? regions_by_time(run->regions) : NULL;
	double elapsed_s = regions ? time_sums_of_run(run).elapsed_s : 0;
	table_t *table;

	if (!regions)
		return;
	g_array_set_size(regions, MIN(regions->len, text_limit(out, LISTED_REGIONS)));
	table = table_new("<Region|Ranks|Entered|Time|Share|In MPI|Balance|<Costliest call");
	array_for_each(const struct region, region, regions)
		add_region_row(out, table, region, elapsed_s);
	table_finish(table, out->text);
	regions_report_explain(out, run, regions);
	if (out->shows_all)
		list_functions(out, regions);
}
