#include "reporter/render/exports/prometheus.h"

#include <math.h>

#include "reporter/analysis/node_evidence.h"
#include "reporter/analysis/running_job.h"

#define PREFIX "mpi_profile_"
#define GROUP(member) offsetof(struct group, member)

static const struct metric {
	const char *name;
	const char *help;
	size_t offset; /* of a double in a row, such as a struct group */
} group_metrics[] = {
	{"jobs", "Jobs that ended in the period.", GROUP(jobs)},
	{"allocated_core_seconds", "Core time that Slurm allocated.", GROUP(core_s)},
	{"measured_core_seconds", "Core time of the MPI runs.", GROUP(loss.held_core_s)},
	{"lost_core_seconds", "Core time lost in MPI.", GROUP(loss.lost_core_s)},
	{"imbalance_core_seconds", "Core time lost to uneven work.", GROUP(loss.imbalance_core_s)},
	{"communication_core_seconds", "Core time lost to communication.",
	 GROUP(loss.communication_core_s)},
	{"efficiency_ratio", "Parallel efficiency.", GROUP(loss.parallel)},
	{"waiting_ratio", "Share of the ranks' time spent waiting for other ranks.",
	 GROUP(wait_share)},
	{"wasted_core_seconds", "Core time wasted, in MPI or otherwise.", GROUP(waste.core_s)},
};

static void print_help(FILE *to, const char *name, const char *help)
{
	fprintf(to, "# HELP " PREFIX "%s %s\n# TYPE " PREFIX "%s gauge\n", name, help, name);
}

/* Prints one value of the metric NAME. LABELS has the name and the text of each label, and ends
 * with NULL. A text is percent-encoded, which loses nothing, so two names never merge into one time
 * series. */
static void print_labelled(FILE *to, const char *name, const char *const labels[], double value)
{
	if (!isfinite(value))
		return;
	fprintf(to, PREFIX "%s", name);
	for (int i = 0; labels[i]; i += 2) {
		g_autofree char *safe = g_uri_escape_string(labels[i + 1], " ()+,:=@", false);

		fprintf(to, "%c%s=\"%s\"", i ? ',' : '{', labels[i], safe);
	}
	fprintf(to, "} %.12g\n", value);
}

/* Prints a value with LABEL="TEXT" and, unless it is NULL, the label KIND. */
static void print_value(FILE *to, const char *name, const char *label, const char *text,
			const char *kind, double value)
{
	print_labelled(to, name, (const char *[]){label, text, kind ? "kind" : NULL, kind, NULL},
		       value);
}

static void print_metric(FILE *to, const struct metric *metric, const char *label,
			 GArray *const groups[KIND_COUNT])
{
	print_help(to, metric->name, metric->help);
	for (int kind = 0; kind < KIND_COUNT; kind++) {
		for (unsigned i = 0; i < groups[kind]->len; i++) {
			const struct group *group = &g_array_index(groups[kind], struct group, i);

			print_value(to, metric->name, label, group->name, group->kind_name,
				    G_STRUCT_MEMBER(double, group, metric->offset));
		}
	}
}

void prometheus_print(FILE *to, const struct cluster_stats *stats, enum grouping grouping,
		      GArray *const groups[KIND_COUNT])
{
	g_autoptr(GArray) libraries = cluster_stats_libraries(stats);
	struct group total = cluster_stats_total(stats, KIND_COMPLETE);

	for (size_t i = 0; i < G_N_ELEMENTS(group_metrics); i++)
		print_metric(to, &group_metrics[i], grouping_name(grouping), groups);
	print_help(to, "waste_ratio", "Share of the core time that complete jobs wasted.");
	for (int share = SHARE_COMPUTING + 1; share < SHARE_COUNT; share++)
		print_value(to, "waste_ratio", "on", waste_name(share), NULL,
			    total.waste.by_share_core_s[share] / total.waste.core_s);
	print_help(to, "coverage_ratio", "Share of the allocated core time.");
	for (int i = 0; i < COVERAGE_COUNT; i++)
		print_value(to, "coverage_ratio", "state", coverage_name(i), NULL,
			    total.coverage[i]);
	print_help(to, "library_ratio", "Share of the core time of the jobs in which MPI ran.");
	for (unsigned i = 0; i < libraries->len; i++)
		print_value(to, "library_ratio", "library",
			    g_array_index(libraries, struct named_share, i).name, NULL,
			    g_array_index(libraries, struct named_share, i).share);
	print_help(to, "skipped_comments", "Jobs with a comment but no usable summary.");
	print_value(to, "skipped_comments", "reason", "foreign", NULL,
		    (double)stats->comments[COMMENT_FOREIGN]);
	print_value(to, "skipped_comments", "reason", "damaged", NULL,
		    (double)stats->comments[COMMENT_DAMAGED]);
	print_help(to, "period_timestamp_seconds", "The bounds of the period.");
	print_value(to, "period_timestamp_seconds", "bound", "start", NULL,
		    (double)stats->period.start_unix_s);
	print_value(to, "period_timestamp_seconds", "bound", "end", NULL,
		    (double)stats->period.end_unix_s);
}

void prometheus_print_nodes(FILE *to, const GArray *verdicts)
{
	static const struct metric metrics[] = {
		{"node_suspect", "1 if the node is slow beyond chance.",
		 offsetof(struct node_verdict, is_suspect)},
		{"node_jobs", "Jobs that have compared the node with others.",
		 offsetof(struct node_verdict, jobs)},
		{"node_slowdown_ratio", "A suspect's time in work over the median node's.",
		 offsetof(struct node_verdict, slowdown)},
		{"node_since_timestamp_seconds", "When a suspect's trouble began.",
		 offsetof(struct node_verdict, since_unix_s)},
	};

	for (const struct metric *metric = metrics; metric < metrics + G_N_ELEMENTS(metrics);
	     metric++) {
		print_help(to, metric->name, metric->help);
		array_for_each(const struct node_verdict, node, verdicts)
			print_labelled(to, metric->name,
				       (const char *[]){"node", node->name, "cluster",
							node->cluster, NULL},
				       G_STRUCT_MEMBER(double, node, metric->offset));
	}
}

void prometheus_print_running(FILE *to, const GArray *jobs)
{
	static const struct metric metrics[] = {
		{"job_mpi_ratio", "Share of the ranks' time in MPI so far.",
		 offsetof(struct running_job, mpi_share)},
		{"job_stalled_seconds", "For how long no rank of a run has made progress.",
		 offsetof(struct running_job, stalled_s)},
		{"job_cpus", "CPUs that the job holds.", offsetof(struct running_job, cpus)},
	};

	/* Prometheus keeps the label "job" for itself. */
	for (const struct metric *metric = metrics; metric < metrics + G_N_ELEMENTS(metrics);
	     metric++) {
		print_help(to, metric->name, metric->help);
		array_for_each(const struct running_job, job, jobs)
			print_labelled(to, metric->name,
				       (const char *[]){"jobid", job->id, "user", job->user, NULL},
				       G_STRUCT_MEMBER(double, job, metric->offset));
	}
}
