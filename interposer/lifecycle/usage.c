#include "interposer/lifecycle/usage.h"

#include <stdlib.h>
#include <time.h>

#include "common/counter.h"
#include "common/process_counters.h"
#include "interposer/lifecycle/tcp.h"
#include "interposer/loading/loader.h"
#include "interposer/rank_file/arena.h"
#include "interposer/rank_file/clock.h"
#include "interposer/rank_file/threads.h"
#include "interposer/util/system.h"

static struct rank_usage *own_usage(void)
{
	return &((struct rank_head *)arena)->usage.usage;
}

/* The time is written last, since it shows that the rest is valid. */
static void read_counters(struct rank_counters *counters, const struct rank_counters *start)
{
	uint64_t elapsed_ns = start ? counter_monotonic_ns() - arena->start.monotonic_ns : 0;

	if (process_counters_read(0, own_usage()->main_tid, start, elapsed_ns, counters))
		store_shared(counters->at_ticks, clock_ticks());
}

/* Slurm sets one of these for a job or a step that has GPUs, or shares of them. */
static bool has_gpus(void)
{
	static const char *const names[] = {"SLURM_JOB_GPUS", "SLURM_STEP_GPUS",
					    "SLURM_GPUS_ON_NODE", "SLURM_SHARDS_ON_NODE"};

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		if (getenv(names[i]))
			return true;
	return false;
}

void usage_start(const void *library)
{
	struct rank_usage *usage = own_usage();
	struct timespec now;

	store_shared(usage->end.at_ticks, 0);
	if (usage->main_tid)
		return;
	usage->main_tid = (uint32_t)syscall(SYS_gettid);
	usage->main_thread = this_thread.slot ? arena_offset(this_thread.record) : 0;
	usage->cpus_per_task = (uint32_t)parse_decimal(getenv("SLURM_CPUS_PER_TASK") ?: "");
	usage->flags = (has_gpus() ? RANK_HAS_GPUS : 0) |
		       (loader_find("omp_get_max_threads", library) ? RANK_HAS_OPENMP : 0);
	tcp_start();
	read_counters(&usage->start, NULL);
	clock_gettime(CLOCK_REALTIME, &now);
	usage->start_unix_ns = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void usage_end(void)
{
	struct rank_usage *usage = own_usage();

	read_counters(&usage->end, &usage->start);
	tcp_measure(&usage->tcp);
}
