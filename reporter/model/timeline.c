#include "reporter/model/timeline.h"

#include <glib.h>
#include <math.h>

#define MIN_STEP_S (1.0 / (1 << 16))

struct timeline timeline_of_rank(const struct milestone *milestones, unsigned count)
{
	struct timeline timeline = {.step_s = MIN_STEP_S};

	while (timeline.step_s * TIMELINE_BUCKETS < milestones[count - 1].at_s)
		timeline.step_s *= 2;
	for (unsigned i = 1; i < count; i++) {
		struct milestone from = milestones[i - 1];
		struct milestone to = milestones[i];

		for (unsigned bucket = (unsigned)(from.at_s / timeline.step_s);
		     to.at_s > from.at_s && bucket * timeline.step_s < to.at_s; bucket++) {
			double overlap_s = MIN(to.at_s, (bucket + 1) * timeline.step_s) -
					   MAX(from.at_s, bucket * timeline.step_s);
			double share = (to.mpi_s - from.mpi_s) / (to.at_s - from.at_s);

			timeline.elapsed_s[bucket] += overlap_s;
			timeline.mpi_s[bucket] += overlap_s * CLAMP(share, 0, 1);
		}
	}
	return timeline;
}

/* Adds MORE to SUM, whose step must be at least as long. */
static void add_finer(struct timeline *sum, const struct timeline *more)
{
	for (unsigned i = 0; i < TIMELINE_BUCKETS; i++) {
		unsigned bucket = (unsigned)(i * more->step_s / sum->step_s);

		sum->elapsed_s[bucket] += more->elapsed_s[i];
		sum->mpi_s[bucket] += more->mpi_s[i];
	}
}

void timeline_add(struct timeline *sum, const struct timeline *more)
{
	struct timeline before = *sum;

	*sum = (struct timeline){0};
	if (before.step_s > 0 && more->step_s > 0) {
		sum->step_s = MAX(before.step_s, more->step_s);
		add_finer(sum, &before);
		add_finer(sum, more);
	}
}

double timeline_share(const struct timeline *timeline, unsigned bucket)
{
	double elapsed_s = timeline->elapsed_s[bucket];

	return elapsed_s > 0 ? MIN(timeline->mpi_s[bucket] / elapsed_s, 1) : NAN;
}

unsigned timeline_length(const struct timeline *timeline)
{
	unsigned length = TIMELINE_BUCKETS;

	while (length > 0 && timeline->elapsed_s[length - 1] <= 0)
		length--;
	return length;
}
