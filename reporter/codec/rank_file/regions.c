#include "reporter/codec/rank_file/regions.h"

#include "common/rank_regions.h"
#include "reporter/util/intern.h"

static void add_region(struct run *run, const struct rank_records *records,
		       const struct rank_region *raw, double tick_s)
{
	const struct rank *rank = run_rank(run, 0);
	struct region *region = g_new(struct region, 1);
	GPtrArray *more = regions_new();

	*region = (struct region){.name = intern_text(raw->name),
				  .ranks = 1,
				  .entries = MIN(raw->entries, INT64_MAX),
				  .seconds = (double)raw->ticks * tick_s,
				  .mpi_s = (double)raw->mpi_ticks * tick_s,
				  .is_unfinished = raw->depth && !rank->finalized,
				  .functions = array_new(struct region_function)};
	if (region->is_unfinished) {
		region->seconds +=
			MAX(rank->elapsed_s - (double)raw->measured_then_ticks * tick_s, 0);
		region->mpi_s += MAX(rank->mpi_s - (double)raw->mpi_then_ticks * tick_s, 0);
	}
	region->max_s = region->seconds = MIN(region->seconds, rank->elapsed_s);
	region->mpi_s = MIN(region->mpi_s, region->seconds);
	region->max_work_s = region->seconds - region->mpi_s;
	for (int i = 0; i < RANK_REGION_FUNCTIONS; i++) {
		const struct rank_region_function *row = &raw->functions[i];
		const struct rank_site *site = rank_record_at(records, row->site, RANK_RECORD_SITE);
		struct region_function function = {
			site ? intern_text(site->name) : NULL, MIN(row->count, INT64_MAX),
			MIN(row->bytes, INT64_MAX), (double)row->ticks * tick_s};

		if (function.name)
			g_array_append_val(region->functions, function);
	}
	g_ptr_array_add(more, region);
	run->lacks_regions |= !regions_merge(&run->regions, &more);
}

void rank_regions_read(struct run *run, const struct rank_records *records, double tick_s)
{
	for (uint32_t at = 0; at < records->header->used_bytes; at += RANK_LINE_BYTES) {
		const struct rank_region *region = rank_record_at(records, at, RANK_RECORD_REGION);

		if (region)
			add_region(run, records, region, tick_s);
	}
	run->lacks_regions |= (records->header->flags & RANK_LACKS_REGIONS) != 0;
}
