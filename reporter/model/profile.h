/* A profile: the runs of one job, or of one node of it, which is then called a part. */
#pragma once

#include "reporter/model/run.h"

struct profile {
	const char *cluster; /* NULL outside Slurm */
	uint32_t job_id;
	const char *step;	/* NULL unless the other steps have been left out */
	bool is_live;		/* the job is still running */
	bool has_lost_node;	/* one failed, or did not answer, so whole runs may be missing */
	bool has_excluded;	/* a program that the site excludes has run */
	bool has_lost_preload;	/* after a TaskProlog, a task's program did not load the library */
	uint32_t ranks_in_init; /* processes that have not come back from starting MPI */
	double init_s;		/* the longest that one of those has been there; 0 if unknown */
	uint32_t damaged_files; /* rank files and parts that had to be left out */
	GPtrArray *runs;	/* of struct run */
	GHashTable *run_by_key; /* private */
};

enum profile_state {
	PROFILE_COMPLETE,
	PROFILE_PARTIAL,
	PROFILE_RUNNING,
	PROFILE_NO_MPI,
	PROFILE_EXCLUDED,
	PROFILE_UNSEEN, /* it may have used MPI, but the library was not loaded */
};

#define PROFILE_LOST_PRELOAD_CAUSE                                                                 \
	"a task did not load the profiler after its TaskProlog. Either that has replaced "         \
	"LD_PRELOAD, and should add to it instead, or the program is static or did not start"

typedef struct profile profile_t;
struct profile *profile_new(void);
void profile_free(struct profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(profile_t, profile_free)

/* Takes over RUN and merges it with the rest of its run, which it returns. If that already has one
 * of RUN's ranks, the program was started again under the same id, and RUN is the next repeat. */
struct run *profile_add_run(struct profile *profile, struct run *run);

/* Folds the sites of PART and moves its runs into PROFILE. Parts may come in any order. */
void profile_merge(struct profile *profile, struct profile *part);

void profile_for_each_location(struct profile *profile,
			       void (*visit)(struct location *, const char *callee, void *data),
			       void (*visit_stack)(GArray *, const char *callee, void *data),
			       void *data);

/* Sorts the runs by their start, and each within itself. Renderers expect that. */
void profile_sort(struct profile *profile);

/* Gives CAVEAT_MIXED_RANKS to the runs that share an id and a size with one that ran at the same
 * time. PROFILE is sorted. */
void profile_find_mixed_runs(struct profile *profile);

/* For a job that lasted WALL_S, and by Slurm's count was suspended for SUSPENDED_S of that: gives
 * CAVEAT_UNSEEN_SUSPENSION to the runs that are longer than the rest. Returns whether any is new.
 */
bool profile_find_unseen_suspension(struct profile *profile, double wall_s, double suspended_s);

/* Leaves out the runs that had no rank in STEP, which is interned. */
void profile_keep_step(struct profile *profile, const char *step);

/* For a job that is over, whatever processes it has left behind. */
void profile_stop(struct profile *profile);

bool profile_has_rank_zero(const struct profile *profile);
enum profile_state profile_state(const struct profile *profile);
const char *profile_state_name(enum profile_state state);
const char *run_state_name(const struct run *run);
