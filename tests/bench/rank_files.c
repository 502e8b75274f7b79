/* rank_files DIRECTORY NODE NODES writes the files of one node's 128 ranks, as a 3-D halo code with
 * 200 sites would leave them after an hour. A tick is a nanosecond, and the times are random. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "common/rank_waiting.h"

enum {
	RANKS_OF_NODE = 128,
	SITES = 200,
	CALLS = 1000,
	SAMPLES = 63,
	RANKS_WITH_EXCERPTS = 2048,
	EXCERPTS = 4,
	SAMPLED_SITES = 40, /* as many as a real file has room for */
};

#define HOUR UINT64_C(3600000000000)

static union {
	struct rank_header header;
	char bytes[RANK_FILE_BYTES];
} file;

static uint16_t lines[SITES];

static void *add(enum rank_record_kind kind, size_t size_bytes)
{
	struct rank_record *record = (struct rank_record *)(file.bytes + file.header.used_bytes);

	size_bytes = (size_bytes + RANK_LINE_BYTES - 1) / RANK_LINE_BYTES * RANK_LINE_BYTES;
	*record = (struct rank_record){kind, (uint16_t)size_bytes};
	file.header.used_bytes += size_bytes;
	return record;
}

static uint32_t offset_of(const void *record)
{
	return (uint32_t)((const char *)record - file.bytes);
}

static uint64_t about(uint64_t value)
{
	return value + (uint64_t)random() % (value / 4);
}

static uint32_t add_samples(unsigned site)
{
	struct rank_instances *samples =
		add(RANK_RECORD_INSTANCES, sizeof(*samples) + SAMPLES * sizeof(*samples->rows));

	samples->count = SAMPLES;
	samples->threshold = RANK_INSTANCES_ALL / CALLS * SAMPLES;
	for (uint64_t i = 0; i < SAMPLES; i++)
		samples->rows[i] = (struct rank_instance){
			(UINT64_C(1) << 63) / CALLS * i + site, about(1000000),
			RANK_INSTANCE_MIN_WEIGHT + 8, file.header.size};
	return offset_of(samples);
}

static uint64_t add_site(unsigned index, uint32_t module)
{
	static const char *const names[] = {"MPI_Irecv", "MPI_Isend", "MPI_Waitall",
					    "MPI_Allreduce"};
	struct rank_site_times *times = add(RANK_RECORD_SITE_TIMES, sizeof(*times));
	struct rank_site *site = add(RANK_RECORD_SITE, sizeof(*site));
	uint64_t bytes = index % 4 == 1 ? about(8192) : index % 4 == 3 ? 8 : 0;
	uint64_t ticks = about(CALLS * UINT64_C(2000000));

	snprintf(site->name, sizeof(site->name), "%s", names[index % 4]);
	times->work_before_ticks = (int64_t)about(HOUR / SITES * 3 / 4);
	times->long_ticks[2] = ticks / 2;
	times->long_ticks[3] = ticks / 3;
	lines[index] = (uint16_t)(offset_of(site) / RANK_LINE_BYTES);
	times->previous_line = index ? lines[index - 1] : 0;
	site->module = module;
	site->offset = 0x1000 + 0x40 * index;
	site->stats = (struct rank_call_stats){
		1, CALLS, ticks, about(1000), about(100000000), CALLS * bytes, bytes, bytes};
	if (index % 4 == 3 && index / 4 < SAMPLED_SITES)
		site->instances = add_samples(index);
	return ticks;
}

static void add_neighbours(const struct rank_thread *thread)
{
	static const uint32_t steps[] = {1, 32, 1024};
	struct rank_traffic_table *table = add(RANK_RECORD_TRAFFIC, sizeof(*table));
	uint32_t size = file.header.size;

	table->thread = offset_of(thread);
	for (unsigned i = 0; i < 6; i++) {
		uint32_t step = i % 2 ? steps[i / 2] % size : size - steps[i / 2] % size;

		table->rows[i] =
			(struct rank_traffic){RANK_PEER_FIRST + (file.header.rank + step) % size,
					      CALLS, CALLS, CALLS, about(CALLS * UINT64_C(8192))};
	}
}

/* In each step, a rank receives from the one before it, sends to the next, and waits for both. */
static void add_excerpt(uint32_t number)
{
	struct rank_excerpt *excerpt = add(RANK_RECORD_EXCERPT, 4096);
	uint32_t size = file.header.size;
	uint32_t peers[] = {RANK_PEER_RECEIVE |
				    (RANK_PEER_FIRST + (file.header.rank + size - 1) % size),
			    RANK_PEER_SEND | (RANK_PEER_FIRST + (file.header.rank + 1) % size)};
	uint64_t *word = excerpt->words;

	for (uint32_t step = number * SITES;
	     word + 10 < excerpt->words + rank_excerpt_capacity(excerpt); step++) {
		uint64_t step_ticks = 20000000;
		uint64_t start =
			file.header.start.ticks + step * step_ticks + about(step_ticks / 4 * 3);

		for (unsigned i = 0; i < 3; i++, start += 1000) {
			*word++ = start;
			*word++ = rank_excerpt_call(
				lines[step * 4 % SITES + i],
				i < 2 ? 900
				      : file.header.start.ticks + (step + 1) * step_ticks - start);
			if (i != 1)
				*word++ = rank_excerpt_link(peers[0], step);
			if (i != 0)
				*word++ = rank_excerpt_link(peers[1], step);
		}
	}
	excerpt->word_count = (uint16_t)(word - excerpt->words);
}

/* Each call site is reached through the same ten frames. */
static void add_callers(uint32_t module)
{
	struct rank_callers *tree = add(RANK_RECORD_CALLERS, sizeof(*tree));
	uint16_t line = (uint16_t)(module / RANK_LINE_BYTES);

	for (uint16_t i = 0; i < 10; i++)
		tree->nodes[tree->count++] =
			(struct rank_caller_node){i, line, 0, 0x100 + 0x40U * i};
	for (unsigned i = 0; i < SITES; i++, tree->count += 2) {
		tree->nodes[tree->count] =
			(struct rank_caller_node){10, line, 0, 0x1000 + 0x40 * i};
		tree->nodes[tree->count + 1] = (struct rank_caller_node){
			(uint16_t)(tree->count + 1), lines[i], 1, about(HOUR / 2000)};
	}
}

static void add_usage(uint64_t end)
{
	struct rank_usage *usage;
	uint32_t known = RANK_KNOWS_THREADS | RANK_KNOWS_IO;
	uint64_t cpu_ns = HOUR - about(HOUR / 100);

	add(RANK_RECORD_PROCESS, sizeof(struct rank_process));
	usage = &((struct rank_usage_record *)add(RANK_RECORD_USAGE,
						  sizeof(struct rank_usage_record)))
			 ->usage;
	file.header.flags |= RANK_HAS_PROCESS | RANK_HAS_USAGE;
	usage->start = (struct rank_counters){file.header.start.ticks, .known = known};
	usage->end = (struct rank_counters){end,
					    cpu_ns + about(1000000),
					    about(HOUR / 100),
					    about(1 << 30),
					    .main_cpu_ns = cpu_ns,
					    .main_starved_ns = about(100000000),
					    .main_system_ns = about(HOUR / 100),
					    .threads = 1,
					    .read_bytes = about(1 << 20),
					    .written_bytes = about(1 << 30),
					    .io_calls = about(CALLS),
					    .known = known};
	usage->watched.blocked_samples[RANK_BLOCKED_ON_FILE] = about(20);
	usage->watched.blocked_samples[RANK_BLOCKED_OTHERWISE] = about(10);
}

static void fill(uint32_t node, uint32_t local_rank, uint32_t nodes)
{
	uint64_t end = 2000000 + HOUR + (uint64_t)random() % 1000000;
	struct rank_module *module;
	struct rank_thread *thread;
	struct rank_timeline *timeline;

	memset(&file, 0, sizeof(file));
	file.header = (struct rank_header){.magic = RANK_FILE_MAGIC,
					   .version = RANK_FILE_VERSION,
					   .used_bytes = sizeof(file.header),
					   .rank = node * RANKS_OF_NODE + local_rank,
					   .size = nodes * RANKS_OF_NODE,
					   .start_unix_s = 1800000000,
					   .before_init = {1, 1},
					   .start = {2000000, 2000000},
					   .end = {end, end},
					   .run_id = "synthetic",
					   .mpi = "Open MPI v4.1.4",
					   .program = "halo",
					   .command = "./halo",
					   .step = 1,
					   .host_cpus = RANKS_OF_NODE};
	snprintf(file.header.host, sizeof(file.header.host), "cn%u", node);
	file.header.cpus[local_rank / 64] = UINT64_C(1) << local_rank % 64;
	add_usage(end);
	thread = add(RANK_RECORD_THREAD, sizeof(*thread));
	timeline = add(RANK_RECORD_TIMELINE, sizeof(*timeline));
	module = add(RANK_RECORD_MODULE, sizeof(*module) + sizeof("/halo"));
	memcpy(module->path, "/halo", sizeof("/halo"));
	for (unsigned i = 0; i < SITES; i++)
		thread->mpi_ticks += add_site(i, offset_of(module));
	thread->last_ticks = end;
	timeline->state = (struct rank_timeline_state){HOUR >> 35, 35, 0};
	for (unsigned i = 0; i < timeline->state.count; i++)
		timeline->points[0][i] = thread->mpi_ticks / (timeline->state.count + 1) * (i + 1);
	add_neighbours(thread);
	for (uint32_t i = 0; file.header.rank < RANKS_WITH_EXCERPTS && i < EXCERPTS; i++)
		add_excerpt(i);
	if (file.header.rank % (nodes | 1) == 0)
		add_callers(offset_of(module));
	file.header.checksum = rank_file_checksum(&file.header);
}

int main(int argc, char **argv)
{
	uint32_t node = (uint32_t)strtoul(argv[2], NULL, 10);

	srandom(node + 1);
	for (uint32_t rank = 0; rank < RANKS_OF_NODE; rank++) {
		char path[PATH_MAX];
		FILE *to;

		fill(node, rank, (uint32_t)strtoul(argv[3], NULL, 10));
		snprintf(path, sizeof(path), "%s/" RANK_FILE_PREFIX "%016x.1", argv[1], rank);
		to = fopen(path, "w");
		if (!to || fwrite(&file, file.header.used_bytes, 1, to) != 1 || fclose(to) != 0)
			return 1;
	}
	return 0;
}
