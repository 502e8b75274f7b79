/* A profile is all that was measured of one job. It holds the job's runs, each of which is one
 * MPI_COMM_WORLD. The same struct holds what a single node has of those runs, and is then called a
 * part. Merging the parts gives the profile. A part in turn is made from rank files, in each of
 * which one rank has kept its statistics.
 *
 * All strings are interned (g_intern_string), and so are never freed. */
#pragma once

#include "reporter/model/allocation.h"
#include "reporter/model/run.h"

struct profile {
	const char *cluster; /* NULL if the profile is not of a Slurm job */
	/* For a heterogeneous job, this is the id of the leader. It is 0 outside Slurm. */
	uint32_t job_id;
	const char *step;   /* the Slurm step that profile_keep_step() has kept, or NULL */
	bool is_live;	    /* the job is still running */
	bool has_lost_node; /* a node failed or did not answer, so whole runs may be missing */
	/* The job ran a program that the administrator excludes from profiling. */
	bool has_excluded;
	/* A task did not load our profiling library after Slurm's TaskProlog had run. */
	bool has_lost_preload;
	uint32_t ranks_in_init; /* how many processes have not returned from MPI_Init */
	double init_s;		/* the longest that one of them has been in it, or 0 if unknown */
	uint32_t damaged_files; /* how many rank files and parts had to be left out */
	struct allocation allocation;
	struct ending ending;
	GArray *nodes;		/* of struct node_allocation */
	GArray *profiled_steps; /* the numbers of those steps, as ranges (util/ranges.h) */
	GPtrArray *runs;	/* of struct run */
	size_t call_logs_size;	/* private: that of all the runs which have been added */
	GHashTable *run_by_key; /* private */
};

/* The last three states are only for a job that has ended, has no run, and lacks no data. */
enum profile_state {
	PROFILE_COMPLETE,
	PROFILE_PARTIAL, /* data is missing, or a run did not end normally */
	PROFILE_RUNNING,
	PROFILE_NO_MPI,
	PROFILE_EXCLUDED, /* see has_excluded */
	PROFILE_UNSEEN,	  /* it may have used MPI: see has_lost_preload */
};

/* Explains has_lost_preload to the user. */
#define PROFILE_LOST_PRELOAD_CAUSE                                                                 \
	"a task did not load the profiler after its TaskProlog. Either that has replaced "         \
	"LD_PRELOAD, and should add to it instead, or the program is static or did not start"

/* profile_new() returns a profile without runs, and profile_free() frees one or ignores NULL. */
typedef struct profile profile_t;
struct profile *profile_new(void);
void profile_free(struct profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(profile_t, profile_free)

/* Takes over RUN, which may be only some ranks of a run, and merges it with the other ranks of that
 * run in PROFILE. Runs match by their id and size. If the matching run already has one of the ranks
 * of RUN, the program was started again under the same id, so RUN is taken for the next repeat.
 *
 * Returns the merged run, which belongs to PROFILE; RUN itself may have been freed. The run loses
 * its stack samples and trace if those of all runs have grown too large to be stored. */
struct run *profile_add_run(struct profile *profile, struct run *run);

/* Moves the runs of PART into PROFILE, and adds the counts and flags of PART too. The caller still
 * frees PART. The result does not depend on the order of the parts. */
void profile_merge(struct profile *profile, struct profile *part);

/* Calls VISIT for each single source location in PROFILE, and VISIT_STACK for each call stack, so
 * that the two callbacks can fill in functions and lines. Neither may be NULL. CALLEE is the MPI
 * function that was called there, or NULL for an address from a stack sample. */
void profile_for_each_location(struct profile *profile,
			       void (*visit)(struct location *, const char *callee, void *data),
			       void (*visit_stack)(GArray *, const char *callee, void *data),
			       void *data);

/* Sorts the nodes by name and the runs by their start, and applies run_sort() to each. The analysis
 * and the renderers expect a profile that is sorted in this way. */
void profile_sort(struct profile *profile);

/* Gives CAVEAT_MIXED_RANKS to runs that overlap in time and have the same id and size, since their
 * ranks cannot be told apart. PROFILE must be sorted. */
void profile_find_mixed_runs(struct profile *profile);

/* Gives CAVEAT_UNSEEN_SUSPENSION to each run that is longer than the job can have been running, and
 * so must include a suspension. By Slurm's accounting, the job lasted WALL_S and was suspended for
 * SUSPENDED_S of that. */
void profile_find_unseen_suspension(struct profile *profile, double wall_s, double suspended_s);

/* Narrows PROFILE to the runs that had a rank in the Slurm step STEP, an interned string such as
 * "0" or "batch". The other runs are freed, which may leave none. The flags that are about the
 * whole job are cleared, as are its allocation, its ending unless that is the step's, and the signs
 * of missing data if the remaining runs have all their ranks. */
void profile_keep_step(struct profile *profile, const char *step);

/* Marks PROFILE and all its ranks as no longer running. This is for a job that Slurm has ended,
 * even if some of its processes are still alive. */
void profile_stop(struct profile *profile);

/* Returns whether any run in PROFILE has the data of its rank 0. */
bool profile_has_rank_zero(const struct profile *profile);

/* Returns the state of PROFILE, which follows from its runs and flags. */
enum profile_state profile_state(const struct profile *profile);

/* Returns the name of STATE, such as "nompi", as it is spelt in the JSON and in the one-line
 * summary in the job's accounting record. */
const char *profile_state_name(enum profile_state state);

/* Returns the state of one RUN: "running", "complete" or "partial". */
const char *run_state_name(const struct run *run);
