#include "reporter/pipeline/node/progress.h"

#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/counter.h"
#include "reporter/pipeline/node/progress_signs.h"
#include "reporter/util/arrays.h"
#include "reporter/util/subprocess.h"

/* Without a stall time, the looks serve only `top`, and grow rarer as the ranks grow older. */
#define LOOKS_PER_AGE 50
#define MIN_USUAL_PERIOD_S 0.5
#define MAX_PERIOD_S 20.0
/* A quiet period expires if the next look is this late. */
#define MAX_DELAY_S 3.0

/* One look at all the node's ranks. */
struct look {
	const struct progress_watch *watch;
	struct clock_pair time;
	double period_s;
	struct node_survey survey;
};

double progress_job_stall_s(const struct rank_progress *progress)
{
	return progress->stall_ms / 1e3 ?: INFINITY;
}

/* Returns the time after which someone is to hear of a stall of the RANK's run, or infinity. */
static double stall_time_s(const struct progress_watch *watch, const struct living_rank *rank)
{
	return fmin(progress_job_stall_s(&rank->head.usage.progress),
		    watch->site_stall_s ?: INFINITY);
}

static double period_s(const struct progress_watch *watch, const struct living_ranks *living,
		       uint64_t now_ns)
{
	double age_s = (double)(now_ns - living->newest_start_ns) / 1e9;
	double period = CLAMP(age_s / LOOKS_PER_AGE, MIN_USUAL_PERIOD_S, MAX_PERIOD_S);

	pointers_for_each(const struct living_rank, rank, living->ranks)
		period = fmin(period, fmax(stall_time_s(watch, rank), 1) / LOOKS_PER_STALL_TIME);
	return period;
}

static void write_quiet_period(struct living_rank *rank, struct rank_quiet_period period)
{
	struct rank_quiet_period *known = &rank->head.usage.progress.quiet;

	if (!known->from_ticks && !period.from_ticks)
		return;
	*known = period;
	if (living_rank_write(rank, known, sizeof(*known)) &&
	    (rank->head.header.flags & RANK_IS_IN_SHARED_DIRECTORY))
		fdatasync(rank->fd);
}

/* WITNESS is the rank that has shown progress, and will be asked first next time. It may be NULL.
 */
static void end_quiet_period(const GPtrArray *ranks, const struct living_rank *witness)
{
	pointers_for_each(struct living_rank, rank, ranks) {
		write_quiet_period(rank, (struct rank_quiet_period){0});
		if (rank != witness)
			g_clear_pointer(&rank->signs, g_free);
	}
}

/* Returns the length of the quiet period. */
static double extend_quiet_period(struct living_rank *rank, const struct look *look)
{
	uint64_t from_ticks = rank->head.usage.progress.quiet.from_ticks ?: rank->looked_ticks;
	uint64_t now_ticks = living_rank_ticks(rank, look->time);
	double tick_s = living_rank_tick_s(rank, look->time);

	write_quiet_period(
		rank, (struct rank_quiet_period){
			      from_ticks, now_ticks,
			      now_ticks + (uint64_t)((look->period_s + MAX_DELAY_S) / tick_s)});
	return (double)(now_ticks - from_ticks) * tick_s;
}

static int witnesses_first(const void *a, const void *b)
{
	return !(*(struct living_rank *const *)a)->signs -
	       !(*(struct living_rank *const *)b)->signs;
}

/* Returns whether all the RANKS of one run are quiet, and takes those off the list that have
 * ended. */
static bool are_quiet(GPtrArray *ranks, struct look *look)
{
	bool all_are_quiet = true;

	g_ptr_array_sort(ranks, witnesses_first);
	/* A run gets the benefit of the doubt at the first look. */
	if (!((struct living_rank *)ranks->pdata[0])->signs) {
		progress_signs_look(ranks->pdata[0], NULL);
		end_quiet_period(ranks, ranks->pdata[0]);
		return false;
	}
	for (unsigned i = 0; i < ranks->len; i++) {
		enum progress_verdict verdict = progress_signs_look(ranks->pdata[i], &look->survey);

		if (verdict == VERDICT_PROGRESS) {
			end_quiet_period(ranks, ranks->pdata[i]);
			return false;
		}
		if (verdict == VERDICT_ENDED)
			g_ptr_array_remove_index(ranks, i--);
		all_are_quiet &= verdict != VERDICT_UNKNOWN;
	}
	return all_are_quiet;
}

/* Returns whether it is for this node to check now if the run of the RANKS has stalled. */
static bool look_at_run(GPtrArray *ranks, struct look *look)
{
	bool is_beside_rank_zero = false;
	bool is_due = false;
	bool is_quiet;

	pointers_for_each(const struct living_rank, rank, ranks)
		is_beside_rank_zero |= rank->is_beside_rank_zero || rank->head.header.rank == 0;
	is_quiet = are_quiet(ranks, look);
	pointers_for_each(struct living_rank, rank, ranks) {
		if (is_quiet && extend_quiet_period(rank, look) >= stall_time_s(look->watch, rank))
			is_due |= !rank->head.header.checksum;
		rank->looked_ticks = living_rank_ticks(rank, look->time);
		rank->is_beside_rank_zero = is_beside_rank_zero;
	}
	return is_due && is_beside_rank_zero;
}

/* Returns a table whose values are arrays of struct living_rank, one for each run. */
static GHashTable *group_by_run(const struct living_ranks *living)
{
	GHashTable *runs = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
						 (GDestroyNotify)g_ptr_array_unref);

	pointers_for_each(struct living_rank, rank, living->ranks) {
		char *id = rank->head.header.run_id;

		if (!rank_progress_of(&rank->head.header))
			continue;
		id[sizeof(rank->head.header.run_id) - 1] = '\0';
		if (!g_hash_table_contains(runs, id))
			g_hash_table_insert(runs, id, g_ptr_array_new());
		g_ptr_array_add(g_hash_table_lookup(runs, id), rank);
	}
	return runs;
}

/* The check may wait for Slurm or for a file system, which the watcher must never do. */
static void start_checker(struct progress_watch *watch, const char *directory)
{
	g_autofree const char **arguments = subprocess_join(
		(const char *[]){"stall", directory, NULL}, (const char *const *)watch->job_words);
	g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);

	/* If we have been upgraded meanwhile, the path has the new version. */
	if (program && g_str_has_suffix(program, " (deleted)"))
		*strrchr(program, ' ') = '\0';
	if (program)
		subprocess_start_silent(
			&(struct subprocess){program, arguments, environ, .ends_with_us = true},
			&watch->checker, NULL);
}

void progress_poll(struct progress_watch *watch, struct living_ranks *living, bool is_suspended)
{
	struct look look = {watch, .time = counter_read_pair(true)};
	g_autoptr(GHashTable) runs = NULL;
	bool needs_check = false;
	GHashTableIter each;

	if (is_suspended)
		end_quiet_period(living->ranks, NULL);
	look.period_s = period_s(watch, living, look.time.monotonic_ns);
	living->max_period_ms = (int)(1000 * look.period_s);
	if (is_suspended ||
	    (double)(look.time.monotonic_ns - watch->last_look_ns) < 1e9 * look.period_s)
		return;
	watch->last_look_ns = look.time.monotonic_ns;
	runs = group_by_run(living);
	g_hash_table_iter_init(&each, runs);
	for (void *ranks; g_hash_table_iter_next(&each, NULL, &ranks);)
		needs_check |= look_at_run(ranks, &look);
	node_survey_clear(&look.survey);
	if (watch->checker && waitpid(watch->checker, NULL, WNOHANG) != 0)
		watch->checker = 0;
	if (needs_check && !watch->checker)
		start_checker(watch, living->directory);
}
