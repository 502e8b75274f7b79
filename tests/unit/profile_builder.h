/* Builds profiles in memory, for tests that need exact figures. A test adds a run, says what its
 * ranks did, and calls complete_profile() before it looks at the result.
 *
 * A RANKS argument is a list such as "0-2,5". */
#pragma once

#include <math.h>
#include <stdlib.h>

#include "reporter/model/profile.h"

/* The length of a run, unless set_duration() changes it. */
#define RUN_S 10.0

#define ALL_RANKS "0-999999"

/* What one rank did at one call site. Members that are left out are 0. */
struct calls {
	const char *name;
	unsigned line; /* in app.c */
	uint64_t count;
	double seconds; /* of all the calls together, which take equally long */
	uint64_t bytes_each;
	int stride;	    /* unless 0, each call sends a message to the rank this much higher */
	bool is_split;	    /* the time has been split into waiting and transfer */
	double wait_s;	    /* the waiting, if is_split */
	const char *caller; /* the calling function; "main" if NULL */
	bool is_of_other_thread;
};

static inline bool list_has_rank(const char *ranks, uint32_t number)
{
	for (char *next = (char *)ranks; *next; next += *next == ',') {
		unsigned long first = strtoul(next, &next, 10);
		unsigned long last = *next == '-' ? strtoul(next + 1, &next, 10) : first;

		if (first <= number && number <= last)
			return true;
	}
	return false;
}

/* Steps *RANK on to the next of RANKS in RUN, or to the first if *RANK is NULL. Returns false after
 * the last. */
static inline bool next_rank(struct run *run, const char *ranks, struct rank **rank)
{
	const struct rank *end = run_rank(run, run->ranks->len);

	for (*rank = *rank ? *rank + 1 : run_rank(run, 0); *rank < end; ++*rank)
		if (list_has_rank(ranks, (*rank)->rank))
			return true;
	return false;
}

/* Adds a run of SIZE ranks, each with one CPU of the node n0. They work for RUN_S without an MPI
 * call, and then finalize. The profile owns the run. */
static inline struct run *add_run(struct profile *profile, const char *program, uint32_t size)
{
	struct run *run = run_new();

	run->id = run->program = run->command = g_intern_string(program);
	run->mpi = g_intern_string("MPICH 4.0");
	run->start_unix_s = profile->runs->len;
	run->size = run->cpus = run->launched = size;
	run->matrix = matrix_new();
	for (uint32_t number = 0; number < size; number++) {
		struct rank rank = {.rank = number,
				    .host = g_intern_string("n0"),
				    .program = run->program,
				    .finalized = true,
				    .elapsed_s = RUN_S,
				    .usage = USAGE_UNKNOWN,
				    .current_call.seconds = NAN};

		g_array_append_val(run->ranks, rank);
	}
	g_ptr_array_add(profile->runs, run);
	return run;
}

static inline void set_duration(struct run *run, double duration_s)
{
	for (unsigned i = 0; i < run->ranks->len; i++)
		run_rank(run, i)->elapsed_s = duration_s;
}

/* Moves the ranks to the nodes n0, n1 and so on, in blocks of RANKS_PER_NODE. */
static inline void place_in_blocks(struct run *run, unsigned ranks_per_node)
{
	for (unsigned i = 0; i < run->ranks->len; i++) {
		g_autofree char *host = g_strdup_printf("n%u", i / ranks_per_node);

		run_rank(run, i)->host = g_intern_string(host);
	}
}

static inline void move_to_node(struct run *run, const char *ranks, const char *host)
{
	for (struct rank *rank = NULL; next_rank(run, ranks, &rank);)
		rank->host = g_intern_string(host);
}

static inline struct location source_line(unsigned line, const char *caller)
{
	return (struct location){.module = g_intern_string("app"),
				 .caller = g_intern_string(caller ? caller : "main"),
				 .file = g_intern_string("app.c"),
				 .line = line};
}

/* Takes over SITE, which is one rank's, and joins it with the same call site of RUN, if any. */
static inline void add_site(struct run *run, struct call_site *site)
{
	for (unsigned i = 0; i < run->sites->len; i++) {
		if (run_site(run, i)->name == site->name &&
		    run_site(run, i)->location.line == site->location.line) {
			site_add_ranks(run_site(run, i), site);
			site_free(site);
			return;
		}
	}
	g_ptr_array_add(run->sites, site);
}

static inline void add_calls_of_rank(struct run *run, struct rank *rank, struct calls calls)
{
	double call_s = calls.seconds / (double)MAX(calls.count, 1);
	struct call_stats stats = {.count = calls.count,
				   .seconds = calls.seconds,
				   .min_seconds = call_s,
				   .max_seconds = call_s,
				   .bytes = calls.count * calls.bytes_each,
				   .min_bytes = calls.bytes_each,
				   .max_bytes = calls.bytes_each,
				   .split_s = calls.is_split ? calls.seconds : 0,
				   .wait_s = calls.wait_s};
	struct call_site *site =
		site_of_rank(g_intern_string(calls.name), source_line(calls.line, calls.caller),
			     stats, rank->rank);

	site->sizes = sizes_from_extremes(&stats);
	site->other_threads_s = calls.is_of_other_thread ? calls.seconds : 0;
	rank->other_threads_s += site->other_threads_s;
	rank->mpi_s += site_main_thread_s(site);
	add_site(run, site);
	if (calls.stride) {
		uint32_t to = (rank->rank + run->size + calls.stride) % run->size;
		struct link link = {rank->rank, to, {stats.count, stats.bytes}};

		g_array_append_val(run->matrix.links, link);
		rank->partners++;
	}
}

static inline void add_calls_of_ranks(struct run *run, const char *ranks, struct calls calls)
{
	for (struct rank *rank = NULL; next_rank(run, ranks, &rank);)
		add_calls_of_rank(run, rank, calls);
}

/* Each of RANKS makes the calls that the other arguments describe, as members of struct calls. The
 * time of the calls comes out of the rank's work, so the run stays as long as it was. */
#define add_calls(run, ranks, ...)                                                                 \
	add_calls_of_ranks(run, ranks, (struct calls){.name = __VA_ARGS__})

/* RANKS were killed SECONDS after they had returned from the call NAME. */
static inline void kill_after_call(struct run *run, const char *ranks, const char *name,
				   unsigned line, double seconds)
{
	for (struct rank *rank = NULL; next_rank(run, ranks, &rank);) {
		rank->finalized = false;
		rank->current_call = (struct current_call){.name = g_intern_string(name),
							   .location = source_line(line, NULL),
							   .seconds = seconds};
	}
}

/* RANKS were killed SECONDS after they had entered the call NAME, which adds time but no count. */
static inline void kill_in_call(struct run *run, const char *ranks, const char *name, unsigned line,
				double seconds)
{
	kill_after_call(run, ranks, name, line, seconds);
	add_calls(run, ranks, name, line, .seconds = seconds);
	for (struct rank *rank = NULL; next_rank(run, ranks, &rank);)
		rank->current_call.is_inside = true;
}

/* Gives RUN its timeline, once its calls have been added. Each rank is in MPI from the start until
 * UNTIL_S, or until its MPI time is used up, and spreads the rest evenly over the time left. */
static inline void start_in_mpi(struct run *run, double until_s)
{
	for (unsigned i = 0; i < run->ranks->len; i++) {
		const struct rank *rank = run_rank(run, i);
		double first_s = MIN(until_s, rank->mpi_s);
		struct milestone milestones[] = {
			{0, 0}, {first_s, first_s}, {rank->elapsed_s, rank->mpi_s}};
		struct timeline timeline = timeline_of_rank(milestones, G_N_ELEMENTS(milestones));

		if (i == 0)
			run->timeline = timeline;
		else
			timeline_add(&run->timeline, &timeline);
	}
}

/* Brings PROFILE into the form that merging a job leaves it in. It may be called again. */
static inline struct profile *complete_profile(struct profile *profile)
{
	for (unsigned r = 0; r < profile->runs->len; r++) {
		struct run *run = profile->runs->pdata[r];

		if (run->timeline.step_s == 0)
			start_in_mpi(run, 0);
		for (unsigned i = 0; i < run->sites->len; i++)
			if (run_site(run, i)->per_rank)
				site_compute_spread(run_site(run, i));
		if (run->size > MAX_RANKS_WITH_STATS)
			run_drop_per_rank(run);
		matrix_condense(run, MATRIX_MAX_LINKS);
	}
	profile_sort(profile);
	return profile;
}
