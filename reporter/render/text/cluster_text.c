#include "reporter/render/text/cluster_text.h"

#include "reporter/analysis/node_evidence.h"
#include "reporter/util/text_buffer.h"

#include <math.h>

#include "reporter/util/text_buffer.h"

enum {
	/* A node with fewer jobs is never called healthy, since it could hardly have been a
	 * suspect. */
	MIN_JOBS_OF_NODE = 6
};

enum {
	LISTED_LIBRARIES = 5
};

const char *cluster_text_kind_title(enum job_kind kind)
{
	static const char *const titles[] = {
		[KIND_COMPLETE] = "Complete profiles",
		[KIND_PARTIAL] = "Partial profiles: jobs that were killed, or that lack ranks",
		[KIND_GPU] = "Jobs with GPUs: only the hosts' side is measured",
		[KIND_UNRATED] = "MPI without an efficiency, such as worlds of one rank",
		[KIND_NO_MPI] = "Jobs in which no MPI was seen",
		[KIND_UNPROFILED] = "Jobs that were not profiled",
	};

	return titles[kind];
}

char *cluster_text_skipped(const uint64_t comments[COMMENT_COUNT])
{
	if (!comments[COMMENT_FOREIGN] && !comments[COMMENT_DAMAGED])
		return NULL;
	return g_strdup_printf("%" PRIu64 " foreign and %" PRIu64
			       " damaged comments; those jobs count as "
			       "not profiled",
			       comments[COMMENT_FOREIGN], comments[COMMENT_DAMAGED]);
}

static const char *hours(struct text_buffer *out, double core_s)
{
	return keep(out, format_hours(core_s / 3600));
}

static void say_shares(struct text_buffer *out, const char *label,
		       const struct named_share shares[], unsigned count)
{
	for (unsigned i = 0; i < count && shares[i].name; i++)
		say(out, "%s%s %s%s", i ? "" : label, printable(out, shares[i].name),
		    percent(out, shares[i].share),
		    i + 1 < count && shares[i + 1].name ? ", " : "\n");
}

static void say_waste(struct text_buffer *out, const struct group *total)
{
	const struct waste *waste = &total->waste;

	say(out, "Wasted       %s of the %s core-hours that %s held\n", hours(out, waste->core_s),
	    hours(out, total->core_s), counted(out, (uint64_t)total->jobs, "complete job"));
	for (int share = 0; share < SHARE_COUNT; share++)
		if (waste->by_share_core_s[share] > 0)
			say(out, "  %-16s %6s  %s\n",
			    share == SHARE_UNKNOWN ? "In MPI" : share_title(share),
			    percent(out, waste->by_share_core_s[share] / waste->core_s),
			    share == SHARE_UNKNOWN ? "by older summaries, which have no budget"
						   : share_explanation(share));
	say_shares(out, "Main causes  ", total->findings, TOP_SHARES);
}

static void say_loss(struct text_buffer *out, const struct group *total)
{
	const struct loss *loss = &total->loss;

	say(out, "Lost in MPI  %s of the %s core-hours measured in %s: efficiency %.3f\n",
	    hours(out, loss->lost_core_s), hours(out, loss->held_core_s),
	    counted(out, (uint64_t)total->jobs, "complete job"), loss->parallel);
	if (loss->lost_core_s > 0)
		say(out,
		    "             %s by the load balance, %s by the communication efficiency\n",
		    percent(out, loss->imbalance_core_s / loss->lost_core_s),
		    percent(out, loss->communication_core_s / loss->lost_core_s));
	if (!isnan(total->wait_share))
		say(out, "Waiting      %s of the ranks' time, for other ranks\n",
		    percent(out, total->wait_share));
	say_shares(out, "Calls        ", total->calls, TOP_SHARES);
}

void cluster_text_print_totals(FILE *to, const struct cluster_stats *stats)
{
	struct text_buffer out = text_buffer_new(false);
	struct group total = cluster_stats_total(stats, KIND_COMPLETE);
	g_autoptr(GArray) libraries = cluster_stats_libraries(stats);
	const char *skipped = keep(&out, cluster_text_skipped(stats->comments));

	say(&out, "%s ended from %s to %s, and held %s core-hours.\n",
	    counted(&out, (uint64_t)stats->jobs, "job"),
	    keep(&out, format_time((double)stats->period.start_unix_s)),
	    keep(&out, format_time((double)stats->period.end_unix_s)),
	    hours(&out, cluster_stats_core_s(stats)));
	if (cluster_stats_core_s(stats) > 0)
		say(&out,
		    "\nCoverage     %s profiled, %s partial, %s without MPI, %s not profiled\n",
		    percent(&out, total.coverage[COVERAGE_PROFILED]),
		    percent(&out, total.coverage[COVERAGE_PARTIAL]),
		    percent(&out, total.coverage[COVERAGE_NO_MPI]),
		    percent(&out, total.coverage[COVERAGE_UNPROFILED]));
	if (total.loss.held_core_s > 0) {
		say_waste(&out, &total);
		say_loss(&out, &total);
	}
	say_shares(&out, "Libraries    ", (void *)libraries->data,
		   MIN(libraries->len, LISTED_LIBRARIES));
	if (skipped)
		say(&out, "Skipped      %s\n", skipped);
	fputs(out.text->str, to);
	g_free(text_buffer_finish(&out));
}

char *cluster_text_node_verdict(const GArray *verdicts, uint64_t job_count, bool *is_thin)
{
	struct text_buffer out = text_buffer_new(false);
	unsigned suspects = 0;
	unsigned thin = 0;

	array_for_each(const struct node_verdict, node, verdicts) {
		suspects += node->is_suspect > 0;
		thin += !node->is_suspect && node->jobs < MIN_JOBS_OF_NODE;
	}
	*is_thin = thin == verdicts->len;
	if (*is_thin)
		say(&out,
		    "Too few jobs to judge any node: it takes %d complete profiles that compare a "
		    "node with others, and the period has %s of that sort.",
		    MIN_JOBS_OF_NODE, counted(&out, job_count, "job"));
	else
		say(&out, "Of the %s that %s have compared, %s slow beyond chance.",
		    counted(&out, verdicts->len, "node"), counted(&out, job_count, "job"),
		    suspects == 0
			    ? "none is"
			    : formatted(&out, "%u %s", suspects, suspects == 1 ? "is" : "are"));
	if (thin && !*is_thin)
		say(&out, " There are too few jobs to judge %u of them.", thin);
	return text_buffer_finish(&out);
}
