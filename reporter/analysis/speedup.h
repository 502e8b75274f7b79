/* Compares jobs of one program at several sizes, for `mpi-profile scaling`. docs/user/scaling.md
 * has the definitions. A job's time is that of its MPI runs. The "base" is the smallest size. In
 * strong scaling the problem stays the same, and in weak scaling it grows with the size. */
#pragma once

#include "reporter/model/profile.h"

/* The parts of the mean rank's time, which add up to the job's time. */
enum time_part {
	PART_WORK, /* outside MPI, but neither of the last two */
	PART_WAITING,
	PART_TRANSFER,
	PART_FILES,
	PART_STARVED,
	PART_COUNT
};

struct scaled_job {
	const char *name; /* as the user gave it */
	const struct profile *profile;
	double ranks, cpus;
	double size; /* one of those two */
	double elapsed_s, core_s;
	double parts_s[PART_COUNT];
	const char *finding; /* the kind of its first finding, or NULL; for the caller to set */
	double speedup, efficiency;
	/* By how much each part is longer than it would be if the base had scaled perfectly. */
	double excess_s[PART_COUNT];
};

struct scaling {
	GArray *jobs; /* of struct scaled_job, by size */
	bool is_weak;
	bool sizes_are_ranks; /* the jobs have held the same CPUs */
	bool commands_differ;
	/* The largest size, and the largest with an acceptable efficiency, each as its median job.
	 */
	const struct scaled_job *largest, *recommended;
	/* The part that has cost the largest size most, or PART_COUNT if that has lost little. */
	enum time_part limit;
	/* These are only for strong scaling, and else NAN and NULL. */
	double serial_share; /* in Amdahl's law, of the time at size 1 */
	double repeated_s;   /* the work that every rank does, however many there are */
	const struct call_site *repeated_before; /* where most of that work ends, or NULL */
};

typedef struct scaling scaling_t;

/* Fills in SCALING from the sorted PROFILES, whose NAMES are in the same order. Both must outlive
 * it, and the caller frees it with scaling_clear(). Returns false with ERROR set if the jobs cannot
 * be compared. */
bool scaling_of(struct scaling *scaling, const GPtrArray *profiles, char *const names[],
		bool is_weak, GError **error);
void scaling_clear(struct scaling *scaling);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(scaling_t, scaling_clear)

/* Gives a pointer to the job at INDEX. */
#define scaling_job(scaling, index) (&g_array_index((scaling)->jobs, struct scaled_job, index))

/* Returns the name of PART in the JSON, such as "work". */
const char *time_part_name(enum time_part part);
