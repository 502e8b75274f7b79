#include "interposer/messages/instances.h"

#include <string.h>

/* The sizes through which a call site's record grows, in cache lines. It starts small, because many
 * call sites are used only while a program sets itself up. */
static const size_t record_lines[] = {1, 4, 24};

static uint64_t priority_of(const struct rank_instance *instance)
{
	return instance->id / instance->weight;
}

/* Moves the site's instances to a larger record. Returns OLD, which may be NULL, if there is none
 * to be had. */
static struct rank_instances *grow(struct rank_site *site, struct rank_instances *old)
{
	struct rank_instances *larger = NULL;

	for (size_t i = 0; i < sizeof(record_lines) / sizeof(*record_lines); i++) {
		if (!old || old->record.size_bytes < record_lines[i] * RANK_LINE_BYTES) {
			larger = arena_add_optional(RANK_RECORD_INSTANCES,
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

/* Drops the instance with the highest priority, which may be the new one. The threshold is lowered
 * first, which makes a reader skip the row while it is being replaced. */
static void replace_highest(struct rank_instances *instances, struct rank_instance instance)
{
	struct rank_instance *highest = &instance;

	for (uint32_t i = 0; i < instances->count; i++)
		if (priority_of(&instances->rows[i]) > priority_of(highest))
			highest = &instances->rows[i];
	if (priority_of(highest) < instances->threshold)
		store_shared(instances->threshold, priority_of(highest));
	if (highest == &instance)
		return;
	store_shared(highest->id, UINT64_MAX);
	highest->ticks = instance.ticks;
	highest->weight = instance.weight;
	highest->members = instance.members;
	store_shared(highest->id, instance.id);
}

void instances_keep(struct rank_call_stats *stats, const struct sequence *sequence, uint64_t ticks,
		    uint64_t weight)
{
	struct rank_site *site = stats_site(stats);
	struct rank_instances *instances = site->instances ? arena_at(site->instances) : NULL;
	struct rank_instance instance = {sequence->last_id >> 1, ticks, weight, sequence->members};

	if (!stats_is_own(stats) || instance.weight != weight ||
	    instance.members != sequence->members)
		return;
	if (!instances || instances->count == rank_instances_capacity(instances))
		instances = grow(site, instances);
	if (!instances)
		return;
	if (instances->count == rank_instances_capacity(instances)) {
		replace_highest(instances, instance);
		return;
	}
	instances->rows[instances->count] = instance;
	store_shared(instances->count, instances->count + 1);
}

void instances_clear(const struct rank_site *site)
{
	struct rank_instances *instances = arena_at(site->instances);

	if (site->instances && instances->record.kind == RANK_RECORD_INSTANCES) {
		store_shared(instances->count, 0);
		instances->threshold = RANK_INSTANCES_ALL;
	}
}
