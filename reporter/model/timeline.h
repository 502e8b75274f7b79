/* The timeline of a run (one MPI_COMM_WORLD) shows how the share of time in MPI changes from start
 * to end. It divides the time since MPI_Init returned into buckets of equal length. The timeline is
 * recorded without any job option; it is not the trace of single calls that `show --timeline`
 * prints. */
#pragma once

enum {
	TIMELINE_BUCKETS = 64
};

struct timeline {
	/* The length of a bucket, or 0 if the timeline is unknown. It is a power of two seconds,
	 * such as 1/4 or 8, so that the buckets of a finer timeline fit exactly into those of a
	 * coarser one. */
	double step_s;
	/* For each bucket, the seconds for which ranks were measured, and the seconds that they
	 * spent in MPI. Both are summed over ranks. */
	double elapsed_s[TIMELINE_BUCKETS];
	double mpi_s[TIMELINE_BUCKETS];
};

/* A point on a rank's cumulative curve: by the time at_s, it had spent mpi_s in MPI. */
struct milestone {
	double at_s, mpi_s;
};

/* Returns the timeline of one rank, interpolated linearly between its COUNT MILESTONES. There must
 * be at least one. They must be in the order of time, from 0 to the rank's end. */
struct timeline timeline_of_rank(const struct milestone *milestones, unsigned count);

/* Adds MORE to SUM, which takes the longer of the two bucket lengths. If either timeline is
 * unknown, so is the result. */
void timeline_add(struct timeline *sum, const struct timeline *more);

/* Returns the share of time in MPI in BUCKET, from 0 to 1, or NAN if no rank was measured then. */
double timeline_share(const struct timeline *timeline, unsigned bucket);

/* Returns the number of buckets up to the last in which any rank was measured. That is 0 for an
 * unknown timeline. */
unsigned timeline_length(const struct timeline *timeline);
