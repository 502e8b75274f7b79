#include "reporter/pipeline/node/usage_sampling.h"

#include <unistd.h>

#include "common/counter.h"
#include "common/process_counters.h"

/* Reading the counters costs far more than a sample, so it grows rarer as a rank grows older, and a
 * killed rank's figures lack about 3% of its time. On a node with more than FEW_RANKS, it is rarer
 * in step with their number, up to MAX_SPARSENESS times. A rank whose memory has grown by a
 * twentieth is read at once, since it may be about to run out. */
enum {
	READINGS_PER_AGE = 32,
	MIN_READING_PERIOD_MS = 120,
	MAX_READING_PERIOD_MS = 60000,
	FEW_RANKS = 16,
	MAX_SPARSENESS = 8,
	PARTS_OF_MEMORY = 20,
};

static bool is_in_mpi(struct living_rank *rank)
{
	off_t at = rank->head.usage.usage.main_thread;
	uint32_t in_call = 0;

	return at &&
	       living_rank_read(rank, &in_call, sizeof(in_call),
				at + (off_t)offsetof(struct rank_thread, in_call)) &&
	       in_call;
}

/* A sample during which the thread has entered or left MPI is dropped. Returns the rank's present
 * memory. */
static uint64_t sample_blocker(struct living_rank *rank)
{
	uint64_t *samples = rank->head.usage.usage.watched.blocked_samples;
	bool was_in_mpi = is_in_mpi(rank);
	struct process_stat now = process_stat_of_main_thread(&rank->head);
	bool on_file;

	rank->head.usage.usage.watched.all_samples++;
	if (process_is_blocked(&rank->head, now.state, &on_file) && is_in_mpi(rank) == was_in_mpi) {
		enum rank_blocker blocker = was_in_mpi ? RANK_BLOCKED_IN_MPI
					    : on_file  ? RANK_BLOCKED_ON_FILE
						       : RANK_BLOCKED_OTHERWISE;

		samples[blocker]++;
		living_rank_write(rank, &samples[blocker], sizeof(*samples));
	}
	return now.resident_pages * (uint64_t)getpagesize();
}

static void read_counters(struct living_rank *rank, struct clock_pair now, unsigned sparseness)
{
	struct rank_usage *usage = &rank->head.usage.usage;
	struct rank_counters *latest = &usage->watched.latest;
	uint64_t age_ns = now.monotonic_ns - rank->head.header.start.monotonic_ns;
	uint64_t period_ms = CLAMP(age_ns / 1000000 / READINGS_PER_AGE, MIN_READING_PERIOD_MS,
				   MAX_READING_PERIOD_MS);
	struct rank_counters counters;

	rank->next_reading_ns = now.monotonic_ns + 1000000 * period_ms * sparseness;
	/* A process that is just ending has lost its memory, and perhaps its threads. */
	if (!process_counters_read(rank->head.process.pid, usage->main_tid, &usage->start, age_ns,
				   &counters) ||
	    !counters.peak_memory_bytes || !process_state(&rank->head))
		return;
	counters.at_ticks = living_rank_ticks(rank, now);
	counters.starved_ns = MAX(counters.starved_ns, latest->starved_ns);
	counters.threads = MAX(counters.threads, latest->threads);
	*latest = counters;
	living_rank_write(rank, &usage->watched, sizeof(usage->watched));
}

/* What a process does after MPI_Finalize is outside its run. */
static bool has_finalized(struct living_rank *rank)
{
	uint64_t end_ticks = 0;

	return !living_rank_read(rank, &end_ticks, sizeof(end_ticks),
				 offsetof(struct rank_header, end.ticks)) ||
	       end_ticks;
}

void usage_sampling_poll(struct living_ranks *living, unsigned max_ranks)
{
	unsigned sparseness = CLAMP(living->ranks->len / FEW_RANKS, 1, MAX_SPARSENESS);

	for (unsigned i = 0; i < MIN(living->ranks->len, max_ranks); i++) {
		struct living_rank *rank =
			living->ranks->pdata[living->next_rank++ % living->ranks->len];
		uint64_t peak_bytes = rank->head.usage.usage.watched.latest.peak_memory_bytes;
		struct clock_pair now = counter_read_pair(true);

		if (!rank_usage_of(&rank->head.header) || has_finalized(rank))
			continue;
		if (sample_blocker(rank) > peak_bytes + peak_bytes / PARTS_OF_MEMORY ||
		    now.monotonic_ns >= rank->next_reading_ns)
			read_counters(rank, now, sparseness);
	}
}
