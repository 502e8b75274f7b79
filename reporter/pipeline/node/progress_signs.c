#include "reporter/pipeline/node/progress_signs.h"

#include <math.h>

#include "common/counter.h"
#include "common/process_counters.h"
#include "reporter/model/calls.h"

/* Threads and processes compute if they use this share of a CPU. Waking up now and then takes
 * less. */
#define MIN_CPU_SHARE 0.02
/* A thread that polls computes only if it spends this share of a CPU in user mode outside MPI, and
 * that is this many times its time in the polls. */
#define POLLING_MIN_CPU_SHARE 0.05
#define POLLING_MIN_WORK_FACTOR 4
/* A poll is taken to need this much CPU time, unless it is over sooner. */
#define POLL_MIN_CPU_S 200e-9
/* No poll is over sooner than this. The estimate for a quick one is within the counter's error. */
#define POLL_MIN_S 10e-9
/* Falling asleep and waking up may take this much CPU time. It comes in bursts so short that the
 * kernel may count it as time in user mode. */
#define WAKE_UP_CPU_S 20e-6
/* The kernel counts some CPU times in ticks, and may be two of them behind. */
#define CPU_TIME_ERROR_S 0.02
/* Less than this over TCP is taken for a heartbeat. */
#define MIN_TCP_BYTES_PER_S 1024

/* What is known of a rank at one look. The main thread is the one that started MPI. */
struct progress_signs {
	uint64_t at_ns;
	uint64_t calls;	    /* that any thread has finished, apart from polls */
	uint64_t polls;	    /* of the main thread */
	double poll_s;	    /* their time */
	uint32_t main_call; /* the call site that the main thread is in, or 0 */
	bool is_paused;	    /* calls are not being recorded */
	struct rank_counters counters;
	bool has_indirect_work;
	struct indirect_work indirect_work;
};

static void add_site(struct progress_signs *signs, const struct rank_site *site, double tick_s)
{
	if (!memchr(site->name, '\0', sizeof(site->name)))
		return;
	if (function_class(site->name) != CALL_POLL) {
		signs->calls += site->stats.count;
	} else if (!site->is_of_other_thread) {
		signs->polls += site->stats.count;
		signs->poll_s += (double)site->stats.ticks * tick_s;
	}
}

static bool read_rank_file(struct living_rank *rank, struct clock_pair now,
			   struct progress_signs *signs)
{
	static union {
		struct rank_header header;
		char bytes[RANK_FILE_MAX_BYTES];
	} file;
	double tick_s = living_rank_tick_s(rank, now);
	size_t size_bytes;

	if (!living_rank_read(rank, &file.header, sizeof(file.header), 0))
		return false;
	size_bytes = MIN(file.header.used_bytes, sizeof(file));
	if (!living_rank_read(rank, file.bytes, size_bytes, 0))
		return false;
	rank->head.header.checksum = file.header.checksum;
	signs->is_paused = (file.header.interval & RANK_INTERVAL_PAUSED) && !file.header.end.ticks;
	for (size_t at = sizeof(file.header); at + RANK_LINE_BYTES <= size_bytes;) {
		const struct rank_record *record = (const void *)(file.bytes + at);

		if (!record->size_bytes || record->size_bytes % RANK_LINE_BYTES ||
		    record->size_bytes > size_bytes - at)
			break;
		if (record->kind == RANK_RECORD_SITE &&
		    record->size_bytes >= sizeof(struct rank_site))
			add_site(signs, (const struct rank_site *)record, tick_s);
		if (at == rank->head.usage.usage.main_thread)
			signs->main_call = ((const struct rank_thread *)record)->in_call;
		at += record->size_bytes;
	}
	return true;
}

#define growth_s(member) (((double)now->counters.member - (double)before->counters.member) / 1e9)

/* Returns the least time that the polls can have spent in user mode. A poll that finds nothing may
 * yield the CPU, so all the time that the thread was starved or in the kernel may lie in polls. */
static double user_time_of_polls_s(const struct progress_signs *before,
				   const struct progress_signs *now)
{
	double polls = (double)(now->polls - before->polls);
	double poll_s = MAX(now->poll_s - before->poll_s, polls * POLL_MIN_S);

	return MAX(poll_s - growth_s(main_starved_ns) - growth_s(main_system_ns),
		   MIN(poll_s, polls * POLL_MIN_CPU_S));
}

/* Most MPIs spin in their calls, so CPU time counts only outside them. */
static bool main_thread_has_computed(const struct progress_signs *before,
				     const struct progress_signs *now, double span_s)
{
	double poll_s = user_time_of_polls_s(before, now);
	uint32_t wake_ups = now->counters.main_waits - before->counters.main_waits;
	double user_s =
		growth_s(main_cpu_ns) - MAX(growth_s(main_system_ns), wake_ups * WAKE_UP_CPU_S);

	if (now->polls != before->polls)
		return user_s - poll_s >
		       MAX(POLLING_MIN_WORK_FACTOR * poll_s, POLLING_MIN_CPU_SHARE * span_s) +
			       CPU_TIME_ERROR_S;
	if (now->main_call || before->main_call)
		return now->main_call != before->main_call;
	return growth_s(main_cpu_ns) > MIN_CPU_SHARE * span_s;
}

static bool has_computed(const struct progress_signs *before, const struct progress_signs *now,
			 double span_s)
{
	return main_thread_has_computed(before, now, span_s) ||
	       growth_s(cpu_ns) - growth_s(main_cpu_ns) > MIN_CPU_SHARE * span_s + CPU_TIME_ERROR_S;
}

/* The kernel counts the bytes of a call when the call returns. A long call that is moving data
 * wakes its thread up meanwhile, or else waits for a file system. */
static bool has_moved_data(const struct living_rank *rank, const struct progress_signs *before,
			   const struct progress_signs *now)
{
	bool on_file = false;

	if (now->counters.read_bytes != before->counters.read_bytes ||
	    now->counters.written_bytes != before->counters.written_bytes)
		return true;
	return process_is_blocked(&rank->head, process_stat_of_main_thread(&rank->head).state,
				  &on_file) &&
	       (on_file || (growth_s(main_cpu_ns) > 0 && process_is_in_read_or_write(&rank->head)));
}

static bool has_worked_indirectly(const struct indirect_work *before,
				  const struct indirect_work *now, double span_s)
{
	return fabs(now->cpu_s - before->cpu_s) > MIN_CPU_SHARE * span_s + CPU_TIME_ERROR_S ||
	       now->io_bytes != before->io_bytes ||
	       fabs(now->tcp_bytes - before->tcp_bytes) > MIN_TCP_BYTES_PER_S * span_s;
}

/* Somebody is at work on a rank that a debugger has stopped. */
static bool cannot_be_judged(const struct progress_signs *now, char state)
{
	return now->is_paused || state == 't' ||
	       (~now->counters.known & (RANK_KNOWS_THREADS | RANK_KNOWS_IO));
}

enum progress_verdict progress_signs_look(struct living_rank *rank, struct node_survey *survey)
{
	g_autofree struct progress_signs *before = g_steal_pointer(&rank->signs);
	struct progress_signs *now = rank->signs = g_new0(struct progress_signs, 1);
	const struct rank_usage *usage = &rank->head.usage.usage;
	struct clock_pair time = counter_read_pair(true);
	double span_s = before ? (double)(time.monotonic_ns - before->at_ns) / 1e9 : 0;
	enum progress_verdict verdict = VERDICT_UNKNOWN;
	char state;

	now->at_ns = time.monotonic_ns;
	if (!read_rank_file(rank, time, now) ||
	    !process_counters_read(rank->head.process.pid, usage->main_tid, &usage->start, 0,
				   &now->counters) ||
	    !(state = process_state(&rank->head))) {
		g_clear_pointer(&rank->signs, g_free);
		return VERDICT_ENDED;
	}
	if (cannot_be_judged(now, state) ||
	    (before && (now->calls != before->calls || has_computed(before, now, span_s) ||
			has_moved_data(rank, before, now)))) {
		verdict = VERDICT_PROGRESS;
	} else if (survey) {
		now->has_indirect_work = true;
		now->indirect_work = indirect_work_of(survey, rank->head.process.pid);
		if (before && before->has_indirect_work)
			verdict = has_worked_indirectly(&before->indirect_work, &now->indirect_work,
							span_s)
					  ? VERDICT_PROGRESS
					  : VERDICT_QUIET;
	}
	return verdict;
}
