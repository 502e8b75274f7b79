#include "reporter/render/html/group_advice.h"

#include "reporter/render/html/chart.h"
#include "reporter/render/html/finding_guide.h"

/* Jobs need help if they waste this share of their core time, or half as much and have a finding.
 */
#define MIN_WASTED_SHARE 0.2

enum {
	MAIL_WIDTH = 72
};

bool group_needs_help(const struct group *group)
{
	return group->waste.core_s > 0 &&
	       group->waste.core_s >= (group->finding ? 0.5 : 1) * MIN_WASTED_SHARE * group->core_s;
}

static const char *hours(struct text_buffer *out, double core_s)
{
	return filtered(out, core_s / 3600, "hours");
}

static const char *jobs_text(struct text_buffer *out, const struct group *group)
{
	return formatted(out, "%s job%s", filtered(out, group->jobs, "count"),
			 group->jobs == 1 ? "" : "s");
}

static const char *cause_text(struct text_buffer *out, const struct group *group)
{
	static const char *const losses[SHARE_COUNT] = {
		[SHARE_WAITING] = "in waiting for other ranks",
		[SHARE_TRANSFER] = "in moving data between ranks",
		[SHARE_FILES] = "in reading and writing files",
		[SHARE_ASLEEP] = "by ranks that slept",
		[SHARE_STARVED] = "by threads that had to wait for a CPU",
		[SHARE_IDLE_CPUS] = "on idle CPUs",
		[SHARE_OUTSIDE_RUNS] = "while no MPI program ran",
		[SHARE_UNKNOWN] = "in MPI",
	};
	const double *core_s = group->waste.by_share_core_s;
	int largest = SHARE_WAITING;

	if (!(group->waste.core_s > 0))
		return "";
	for (int share = largest; share < SHARE_COUNT; share++)
		if (core_s[share] > core_s[largest])
			largest = share;
	return formatted(out, " Of that, %.0f%% was lost %s.",
			 100 * core_s[largest] / group->waste.core_s, losses[largest]);
}

static const char *finding_text(struct text_buffer *out, const struct group *group)
{
	if (!group->finding)
		return "";
	return formatted(out, " The usual finding is \"%s\", in jobs with %.0f%% of the waste.",
			 keep(out, format_title(group->finding)), 100 * group->findings[0].share);
}

const char *group_account(struct text_buffer *out, const struct group *group)
{
	return formatted(out, "%s wasted %s of %s core-hours (%s).%s%s", jobs_text(out, group),
			 hours(out, group->waste.core_s), hours(out, group->core_s),
			 percent(out, group->waste.core_s / group->core_s), cause_text(out, group),
			 finding_text(out, group));
}

/* The example should show the finding that the mail speaks of. */
static const struct brief_job *example_job(const struct group *group)
{
	array_for_each(const struct brief_job, job, group->details->worst)
		if (job->finding == group->finding)
			return job;
	return &g_array_index(group->details->worst, struct brief_job, 0);
}

static void say_paragraph(struct text_buffer *out, const char *text)
{
	say(out, "%s\n", keep(out, format_wrapped(printable(out, text), "", MAIL_WIDTH)));
}

void group_mail(struct text_buffer *out, const struct group *group, enum grouping grouping,
		const struct cluster_stats *stats)
{
	const struct brief_job *job = example_job(group);
	const char *advice = finding_guide_of(group->finding)->advice;
	const char *whose = grouping == BY_USER ? "yours"
						: formatted(out, "the %s %s",
							    grouping_name(grouping), group->name);

	say(out, "Hello,\n\n");
	say_paragraph(
		out,
		formatted(out,
			  "From %s to %s, we have profiled %s of %s%s%s. Of the %s core-hours that "
			  "were held, about %s (%.0f%%) did not go into computing.%s%s",
			  filtered(out,
				   stats->period.start_unix_s ? (double)stats->period.start_unix_s
							      : stats->first_end_unix_s,
				   "date"),
			  filtered(out, stats->last_end_unix_s, "date"), jobs_text(out, group),
			  whose, stats->cluster ? " on " : "", stats->cluster ?: "",
			  hours(out, group->core_s), hours(out, group->waste.core_s),
			  100 * group->waste.core_s / group->core_s, cause_text(out, group),
			  finding_text(out, group)));
	if (advice)
		say_paragraph(out, advice);
	say_paragraph(
		out,
		formatted(out,
			  "One example is job %s%s%s, which ran %s and wasted %s core-hours. With "
			  "this command on %s, %s can see where its time went, and what to try:",
			  job->id, grouping == BY_USER ? "" : " of ",
			  grouping == BY_USER ? "" : job->user, job->program ?: "an MPI program",
			  hours(out, job->wasted_core_s), job->cluster,
			  grouping == BY_USER ? "you" : "its owner"));
	say(out, "    mpi-profile show %s\n\nWe are glad to help with it.\n",
	    printable(out, job->id));
}
