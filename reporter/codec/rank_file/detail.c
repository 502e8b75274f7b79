#include "reporter/codec/rank_file/detail.h"

#include "reporter/util/format.h"

void rank_detail_read_sizes(struct call_site *site, const struct rank_sizes *raw)
{
	bool is_of_requests = function_traits(site->name)->starts;

	site->sizes = is_of_requests ? (struct sizes){0} : sizes_from_extremes(&site->stats);
	if (!raw || (raw->is_of_requests != 0) != is_of_requests ||
	    (!is_of_requests && !site->sizes.unknown))
		return;
	site->sizes.unknown = 0;
	for (unsigned class = 1; class < RANK_SIZE_CLASSES; ++class)
		site->sizes.counts[class] = MIN(raw->counts[class], INT64_MAX);
}

void rank_detail_read_instances(struct call_site *site, const struct rank_instances *raw,
				double tick_s)
{
	if (!raw || !function_traits(site->name)->synchronizes)
		return;
	site->sketch = sketch_new(MIN(raw->threshold, RANK_INSTANCES_ALL));
	for (size_t i = 0; i < MIN(raw->count, rank_instances_capacity(raw)); i++) {
		const struct rank_instance *row = &raw->rows[i];

		if (row->id <= INT64_MAX && row->weight >= RANK_INSTANCE_MIN_WEIGHT)
			g_array_append_vals(
				site->sketch.instances,
				&(struct collective_instance){row->id, row->weight, row->members, 1,
							      (double)row->ticks * tick_s},
				1);
	}
	sketch_tidy(&site->sketch);
}

/* This is FNV-1a, kept to the positive range of an int32_t. */
static uint32_t id_of(const struct call_site *site)
{
	g_autofree char *key = site_key(site);
	uint32_t hash = 0x811c9dc5;

	for (const char *at = key; *at; at++)
		hash = (hash ^ (uint8_t)*at) * 0x01000193;
	return hash >> 1 ?: 1;
}

void rank_detail_read_times(struct call_site *site, const struct rank_site_times *raw,
			    double tick_s)
{
	uint32_t id = id_of(site);
	double left_s = site->stats.seconds;

	site->ids = g_array_append_val(array_new(uint32_t), id);
	if (site->stats.count == 0 || site->other_threads_s > 0)
		site_set_work_before(site, 0);
	if (!raw || site->other_threads_s > 0)
		return;
	site_set_work_before(site, (double)MAX(raw->work_before_ticks, 0) * tick_s);
	for (unsigned class = LENGTH_CLASSES - 1; class > 0; --class) {
		site->length_class_s[class] =
			MIN((double)raw->long_ticks[class - 1] * tick_s, left_s);
		left_s -= site->length_class_s[class];
	}
	site->length_class_s[0] = left_s;
}

struct timeline rank_detail_timeline(const struct rank_timeline *raw,
				     const struct rank_thread *thread, const struct rank *rank,
				     double tick_s)
{
	struct milestone milestones[1 + RANK_TIMELINE_POINTS + 3] = {{0, 0}};
	struct rank_timeline_state state = raw->state;
	double finished_s = thread->is_stale ? 0 : (double)thread->mpi_ticks * tick_s;
	double last_start_s = rank->elapsed_s - (rank->mpi_s - finished_s);
	double step_s = (double)(UINT64_C(1) << state.shift % 64) * tick_s;
	unsigned marks = thread->is_stale ? 0 : MIN(state.count, RANK_TIMELINE_POINTS);
	unsigned count = 1;

	for (; count <= marks && count * step_s < last_start_s; count++)
		milestones[count] = (struct milestone){
			count * step_s, (double)raw->points[state.side % 2][count - 1] * tick_s};
	/* The last call that finished did so before the next point of the timeline. A call that is
	 * still in progress takes up the very end of the rank's time. */
	milestones[count] = (struct milestone){MIN(count * step_s, last_start_s), finished_s};
	milestones[++count] = (struct milestone){last_start_s, finished_s};
	milestones[++count] = (struct milestone){rank->elapsed_s, rank->mpi_s};
	for (unsigned i = 1; i <= count; i++)
		milestones[i].at_s = CLAMP(milestones[i].at_s, 0, rank->elapsed_s);
	return timeline_of_rank(milestones, count + 1);
}

struct binding rank_detail_binding(const struct rank_header *header)
{
	g_autoptr(GArray) cpus = ranges_new();
	g_autofree char *list = NULL;

	for (uint32_t cpu = 0; cpu < 64 * RANK_CPU_WORDS; cpu++)
		if (header->cpus[cpu / 64] >> cpu % 64 & 1)
			ranges_append(cpus, cpu, cpu);
	list = cpus->len ? format_ranges(cpus, G_MAXLONG) : NULL;
	return (struct binding){g_intern_string(list), ranges_count(cpus),
				MIN(header->host_cpus, INT32_MAX), MIN(header->threads, INT32_MAX)};
}
