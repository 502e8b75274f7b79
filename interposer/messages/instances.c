#include "interposer/messages/instances.h"

#include <string.h>

/* A site starts small, because many are called only while a program sets itself up. */
static const size_t record_lines[] = {1, 4, 24};

static uint64_t priority_of(const struct rank_instance *sample)
{
	return sample->name / sample->weight;
}

/* Returns OLD, which may be NULL, if there is no larger record to be had. */
static struct rank_instances *grow(struct rank_site *site, struct rank_instances *old)
{
	struct rank_instances *larger = NULL;

	for (size_t i = 0; i < sizeof(record_lines) / sizeof(*record_lines); i++) {
		if (!old || old->record.size_bytes < record_lines[i] * RANK_LINE_BYTES) {
			larger = arena_take_detail(RANK_RECORD_INSTANCES,
						   record_lines[i] * RANK_LINE_BYTES);
			break;
		}
	}
	if (!larger)
		return old;
	larger->threshold = old ? old->threshold : RANK_INSTANCES_ALL;
	if (old) {
		larger->count = old->count;
		memcpy(larger->rows, old->rows, old->count * sizeof(*old->rows));
	}
	store_shared(site->instances, arena_offset(larger));
	return larger;
}

/* The threshold falls first, which makes a reader skip the row that is being replaced. */
static void replace_last(struct rank_instances *samples, struct rank_instance sample)
{
	struct rank_instance *last = &sample;

	for (uint32_t i = 0; i < samples->count; i++)
		if (priority_of(&samples->rows[i]) > priority_of(last))
			last = &samples->rows[i];
	if (priority_of(last) < samples->threshold)
		store_shared(samples->threshold, priority_of(last));
	if (last == &sample)
		return;
	store_shared(last->name, UINT64_MAX);
	last->ticks = sample.ticks;
	last->weight = sample.weight;
	last->members = sample.members;
	store_shared(last->name, sample.name);
}

void samples_keep(struct rank_call_stats *stats, const struct series *series, uint64_t ticks,
		  uint64_t weight)
{
	struct rank_site *site = stats_site(stats);
	struct rank_instances *samples = site->instances ? arena_at(site->instances) : NULL;
	struct rank_instance sample = {series->last_name >> 1, ticks, weight, series->members};

	if (!stats_is_own(stats) || sample.weight != weight || sample.members != series->members)
		return;
	if (!samples || samples->count == rank_instances_room(samples))
		samples = grow(site, samples);
	if (!samples)
		return;
	if (samples->count == rank_instances_room(samples)) {
		replace_last(samples, sample);
		return;
	}
	samples->rows[samples->count] = sample;
	store_shared(samples->count, samples->count + 1);
}

void samples_clear(const struct rank_site *site)
{
	struct rank_instances *samples = arena_at(site->instances);

	if (site->instances && samples->record.kind == RANK_RECORD_INSTANCES) {
		store_shared(samples->count, 0);
		samples->threshold = RANK_INSTANCES_ALL;
	}
}
