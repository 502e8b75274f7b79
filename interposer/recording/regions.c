#include "interposer/recording/regions.h"

#include <string.h>

#include "interposer/recording/call.h"
#include "interposer/util/system.h"

/* The main thread's calls by function, as of the latest update and of the one before. */
struct totals {
	struct rank_region_function latest[FUNCTION_COUNT], earlier[FUNCTION_COUNT];
};

static struct rank_region *regions[RANK_MAX_REGIONS];
static unsigned region_count;
static struct totals *totals; /* NULL until the first region */
static const struct rank_thread *main_thread;

bool regions_read_name(char name[RANK_REGION_NAME_BYTES], word address, size_t max_bytes)
{
	size_t room = RANK_REGION_NAME_BYTES - 1;
	size_t length = memory_try_copy(name, address, max_bytes < room ? max_bytes : room);

	length = strnlen(name, length);
	while (length > 0 && name[length - 1] == ' ')
		length--;
	name[length] = '\0';
	for (size_t i = 0; i < length; i++)
		if ((unsigned char)name[i] < ' ')
			return false;
	return length > 0;
}

/* A site that threads share has no key, and is left out. */
static void add_up_sites(void)
{
	memcpy(totals->earlier, totals->latest, sizeof(totals->latest));
	memset(totals->latest, 0, sizeof(totals->latest));
	for (const struct rank_record *record = arena_next(NULL); record;
	     record = arena_next(record)) {
		const struct rank_site *site = (const struct rank_site *)record;
		struct rank_region_function *sum;

		if (record->kind != RANK_RECORD_SITE || site->is_of_other_thread ||
		    !site->stats.key || (site->stats.key & RANK_STATS_STALE))
			continue;
		sum = &totals->latest[entry_function(origin_entry(site->stats.key))];
		sum->site = sum->site ?: arena_offset(site);
		sum->count += site->stats.count;
		sum->ticks += site->stats.ticks;
		sum->bytes += site->stats.bytes;
	}
}

static bool is_row_of(const struct rank_region_function *row, unsigned function)
{
	const struct rank_site *site = arena_at(row->site);

	return entry_function(origin_entry(site->stats.key)) == function;
}

static void add_new_calls(struct rank_region *region, unsigned function)
{
	const struct rank_region_function *latest = &totals->latest[function];
	const struct rank_region_function *earlier = &totals->earlier[function];

	for (struct rank_region_function *row = region->functions;
	     row < region->functions + RANK_REGION_FUNCTIONS; row++) {
		if (row->site && !is_row_of(row, function))
			continue;
		row->site = latest->site;
		row->count += latest->count - earlier->count;
		row->ticks += latest->ticks - earlier->ticks;
		row->bytes += latest->bytes - earlier->bytes;
		return;
	}
}

void regions_update(void)
{
	uint64_t measured_ticks;
	uint64_t mpi_ticks;

	if (!totals)
		return;
	measured_ticks = rank_measured_ticks(arena, clock_ticks());
	mpi_ticks = main_thread->is_stale ? 0 : main_thread->mpi_ticks;
	add_up_sites();
	for (unsigned i = 0; i < region_count; i++) {
		struct rank_region *region = regions[i];

		for (unsigned function = 0; region->depth && function < FUNCTION_COUNT; function++)
			if (totals->latest[function].count > totals->earlier[function].count)
				add_new_calls(region, function);
		if (region->depth && measured_ticks > region->measured_then_ticks) {
			region->ticks += measured_ticks - region->measured_then_ticks;
			region->mpi_ticks += mpi_ticks - region->mpi_then_ticks;
		}
		region->measured_then_ticks = measured_ticks;
		region->mpi_then_ticks = mpi_ticks;
	}
}

static struct rank_region *find_region(const char *name)
{
	for (unsigned i = 0; i < region_count; i++)
		if (strcmp(regions[i]->name, name) == 0)
			return regions[i];
	return NULL;
}

static struct rank_region *add_region(const char *name)
{
	struct rank_region *region = NULL;

	totals = totals ?: pages_allocate(sizeof(*totals));
	main_thread = this_thread.record;
	arena_lock();
	if (totals && region_count < RANK_MAX_REGIONS)
		region = arena_prepare(RANK_RECORD_REGION, sizeof(*region), ARENA_GENERAL);
	if (region) {
		memcpy(region->name, name, strlen(name));
		arena_publish(&region->record);
		regions[region_count++] = region;
	} else {
		__atomic_fetch_or(&arena->flags, RANK_LACKS_REGIONS, __ATOMIC_RELAXED);
	}
	arena_unlock();
	return region;
}

void regions_mark(const char *name, bool enters)
{
	struct rank_region *region = find_region(name);

	if (!region && enters)
		region = add_region(name);
	if (!region || (!enters && !region->depth))
		return;
	regions_update();
	region->entries += enters;
	region->depth = enters ? region->depth + 1 : region->depth - 1;
}

void regions_reset(void)
{
	for (unsigned i = 0; i < region_count; i++) {
		struct rank_region *region = regions[i];

		region->entries = region->depth;
		region->ticks = region->mpi_ticks = 0;
		region->measured_then_ticks = region->mpi_then_ticks = 0;
		memset(region->functions, 0, sizeof(region->functions));
	}
	if (totals)
		add_up_sites();
}
