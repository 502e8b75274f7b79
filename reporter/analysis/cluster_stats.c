#include "reporter/analysis/cluster_stats.h"

#include <math.h>
#include <string.h>
#include <time.h>

/* A list of core times has at most this many names. That is more than there are MPI functions, so
 * only made-up names are left out. */
#define MAX_NAMES 512

/* The core time of an MPI function or library. The name is interned. */
struct named_time {
	const char *name;
	double core_s;
};

#define named_times_new() array_new(struct named_time)

/* The running totals of the jobs of one kind in one group. */
struct kind_sums {
	double jobs;
	double core_s;
	double held_core_s;
	double imbalance_core_s;
	double communication_core_s;
	double split_core_s;   /* held by the jobs that state their waiting */
	double waiting_core_s; /* the part of split_core_s that is waiting */
	double budget_core_s[SHARE_COUNT];
	double wasted_core_s[SHARE_COUNT];
	bool knows_waste;		      /* of at least one job */
	GArray *calls, *libraries, *findings; /* of struct named_time */
};

struct group_sums {
	double covered_core_s[COVERAGE_COUNT];
	struct kind_sums *kinds[KIND_COUNT]; /* NULL for a kind without a job */
	struct group_details *details;
};

struct cluster_stats_sums {
	/* Each table maps interned names to struct group_sums. It is NULL if it is not wanted. */
	GHashTable *groups[GROUPING_COUNT];
	struct group_sums *all;
	GArray *libraries; /* of struct named_time, over the jobs of all kinds */
	bool keeps_details;
};

const char *grouping_name(enum grouping grouping)
{
	static const char *const names[] = {
		[BY_USER] = "user",	  [BY_ACCOUNT] = "account",
		[BY_PROGRAM] = "program", [BY_PARTITION] = "partition",
		[BY_SIZE] = "size",	  [BY_WEEK] = "week",
		[BY_DAY] = "day",
	};

	return names[grouping];
}

static unsigned size_class_of(double cpus)
{
	return cpus > 1 ? (unsigned)MIN(ceil(log2(cpus)), JOB_SIZE_CLASSES - 1) : 0;
}

const char *cluster_stats_size_name(unsigned size_class)
{
	unsigned max_cpus = 1U << size_class;
	char name[32];

	if (max_cpus > 2)
		g_snprintf(name, sizeof(name), "%u-%u cores", max_cpus / 2 + 1, max_cpus);
	else
		g_strlcpy(name, max_cpus == 1 ? "1 core" : "2 cores", sizeof(name));
	return g_intern_string(name);
}

const char *cluster_stats_time_name(enum grouping grouping, double time_unix_s)
{
	struct tm local = {0};
	char name[32] = "";

	localtime_r(&(time_t){(time_t)time_unix_s}, &local);
	strftime(name, sizeof(name), grouping == BY_WEEK ? "%G-W%V" : "%F", &local);
	return g_intern_string(name);
}

static const char *group_name_of(enum grouping grouping, const struct past_job *job)
{
	const char *const names[GROUPING_COUNT] = {
		[BY_USER] = job->user,
		[BY_ACCOUNT] = job->account,
		[BY_PROGRAM] = job->summary.program,
		[BY_PARTITION] = job->partition,
	};

	if (grouping == BY_SIZE)
		return cluster_stats_size_name(size_class_of(job->cpus));
	if (grouping == BY_WEEK || grouping == BY_DAY)
		return cluster_stats_time_name(grouping, job->end_unix_s);
	return names[grouping] && names[grouping][0] ? names[grouping]
						     : g_intern_static_string("(unknown)");
}

/* A NULL name is ignored. */
static void named_times_add(GArray *times, const char *name, double core_s)
{
	for (unsigned i = 0; name && i < times->len; i++) {
		if (g_array_index(times, struct named_time, i).name == name) {
			g_array_index(times, struct named_time, i).core_s += core_s;
			return;
		}
	}
	if (name && times->len < MAX_NAMES)
		g_array_append_vals(times, &(struct named_time){name, core_s}, 1);
}

static int by_descending_share(const void *a, const void *b)
{
	const struct named_share *first = a;
	const struct named_share *second = b;

	return ORDER(second->share, first->share) ?: strcmp(first->name, second->name);
}

static GArray *shares_of(const GArray *times, double whole_core_s)
{
	GArray *shares = array_new(struct named_share);

	array_for_each(const struct named_time, time, times) {
		double share = whole_core_s > 0 ? time->core_s / whole_core_s : NAN;

		g_array_append_vals(shares, &(struct named_share){time->name, share}, 1);
	}
	g_array_sort(shares, by_descending_share);
	return shares;
}

static void take_top(struct named_share top[TOP_SHARES], const GArray *times, double whole_core_s)
{
	g_autoptr(GArray) shares = shares_of(times, whole_core_s);

	for (unsigned i = 0; i < MIN(shares->len, TOP_SHARES); i++)
		top[i] = g_array_index(shares, struct named_share, i);
}

static void group_sums_free(void *data)
{
	struct group_sums *group = data;

	for (int kind = 0; kind < KIND_COUNT; kind++) {
		if (group->kinds[kind]) {
			g_array_unref(group->kinds[kind]->calls);
			g_array_unref(group->kinds[kind]->libraries);
			g_array_unref(group->kinds[kind]->findings);
			g_free(group->kinds[kind]);
		}
	}
	group_details_free(group->details);
	g_free(group);
}

static void add_budget(struct kind_sums *sums, const struct past_job *job)
{
	for (int share = 0; share < SHARE_COUNT; share++) {
		double part = job->summary.budget[share];

		sums->budget_core_s[share] +=
			job->core_s * (isnan(part) ? share == SHARE_UNKNOWN : part);
		sums->wasted_core_s[share] +=
			isnan(job->waste.core_s) ? 0 : job->waste.by_share_core_s[share];
	}
	sums->knows_waste |= !isnan(job->waste.core_s);
}

static void add_to_group(struct group_sums *group, const struct past_job *job)
{
	const struct summary *summary = &job->summary;
	struct kind_sums *sums = group->kinds[job->kind];

	if (!sums) {
		sums = group->kinds[job->kind] = g_new0(struct kind_sums, 1);
		sums->calls = named_times_new();
		sums->libraries = named_times_new();
		sums->findings = named_times_new();
	}
	group->covered_core_s[job->coverage] += job->core_s;
	sums->jobs++;
	sums->core_s += job->core_s;
	add_budget(sums, job);
	named_times_add(sums->libraries, summary->library, job->core_s);
	if (job->waste.core_s > 0)
		named_times_add(sums->findings, summary->finding, job->waste.core_s);
	/* These core times are NAN for all the jobs of a kind or for none, so no sum is spoilt. */
	sums->held_core_s += summary->loss.held_core_s;
	sums->imbalance_core_s += summary->loss.imbalance_core_s;
	sums->communication_core_s += summary->loss.communication_core_s;
	if (!isnan(summary->wait_share)) {
		sums->split_core_s += summary->loss.held_core_s;
		sums->waiting_core_s += summary->wait_share * summary->loss.held_core_s;
	}
	for (int i = 0; i < TOP_SHARES && summary->loss.held_core_s > 0; i++)
		named_times_add(sums->calls, summary->calls[i].name,
				summary->calls[i].share * summary->loss.held_core_s);
}

struct cluster_stats *cluster_stats_new(unsigned groupings)
{
	struct cluster_stats *stats = g_new0(struct cluster_stats, 1);

	stats->worst = worst_jobs_new();
	stats->sums = g_new0(struct cluster_stats_sums, 1);
	stats->sums->all = g_new0(struct group_sums, 1);
	stats->sums->libraries = named_times_new();
	stats->sums->keeps_details = groupings == ALL_GROUPINGS_IN_DETAIL;
	for (int grouping = 0; grouping < GROUPING_COUNT; grouping++)
		if (groupings & 1U << grouping)
			stats->sums->groups[grouping] =
				g_hash_table_new_full(NULL, NULL, NULL, group_sums_free);
	return stats;
}

void cluster_stats_free(struct cluster_stats *stats)
{
	for (int grouping = 0; grouping < GROUPING_COUNT; grouping++)
		g_clear_pointer(&stats->sums->groups[grouping], g_hash_table_unref);
	group_sums_free(stats->sums->all);
	g_array_unref(stats->sums->libraries);
	g_free(stats->sums);
	g_array_unref(stats->worst);
	g_free(stats);
}

static struct group_sums *find_or_add_group(GHashTable *groups, const char *name)
{
	struct group_sums *group = g_hash_table_lookup(groups, name);

	if (!group) {
		group = g_new0(struct group_sums, 1);
		g_hash_table_insert(groups, (char *)name, group);
	}
	return group;
}

static void add_to_groups(struct cluster_stats_sums *sums, const struct past_job *job,
			  bool is_rated)
{
	const char *day = sums->groups[BY_DAY] ? group_name_of(BY_DAY, job) : NULL;

	for (int grouping = 0; grouping < GROUPING_COUNT; grouping++) {
		struct group_sums *group;

		if (!sums->groups[grouping])
			continue;
		group = find_or_add_group(sums->groups[grouping],
					  grouping == BY_DAY ? day : group_name_of(grouping, job));
		add_to_group(group, job);
		if (!sums->keeps_details || !is_rated || grouping >= BY_PARTITION)
			continue;
		group->details = group->details ?: group_details_new();
		group_details_add(group->details, job, day);
	}
}

void cluster_stats_add(struct cluster_stats *stats, const struct past_job *job)
{
	const struct loss *loss = &job->summary.loss;
	bool is_rated = job->kind == KIND_COMPLETE && !isnan(loss->parallel);
	struct efficiency_band *band;

	stats->cluster = stats->jobs == 0 || stats->cluster == job->cluster ? job->cluster : NULL;
	if (stats->jobs++ == 0 || job->end_unix_s < stats->first_end_unix_s)
		stats->first_end_unix_s = job->end_unix_s;
	stats->last_end_unix_s = MAX(stats->last_end_unix_s, job->end_unix_s);
	stats->comments[job->comment]++;
	stats->covered_core_s[job->coverage] += job->core_s;
	named_times_add(stats->sums->libraries, job->summary.library, job->core_s);
	add_to_group(stats->sums->all, job);
	add_to_groups(stats->sums, job, is_rated);
	if (!is_rated)
		return;
	worst_jobs_offer(stats->worst, job, WORST_JOBS);
	band = &stats->bands[size_class_of(job->cpus)]
			    [MIN((int)(loss->parallel * EFFICIENCY_BANDS), EFFICIENCY_BANDS - 1)];
	band->held_core_s += loss->held_core_s;
	band->useful_core_s += loss->held_core_s * loss->parallel;
}

static double sum_of(const double covered_core_s[COVERAGE_COUNT])
{
	double core_s = 0;

	for (int coverage = 0; coverage < COVERAGE_COUNT; coverage++)
		core_s += covered_core_s[coverage];
	return core_s;
}

double cluster_stats_core_s(const struct cluster_stats *stats)
{
	return sum_of(stats->covered_core_s);
}

/* ALL_KINDS is NULL for a group without any job. */
static struct group group_of(const char *name, const struct group_sums *all_kinds,
			     enum job_kind kind)
{
	struct group group = {name, job_kind_name(kind), .wait_share = NAN,
			      .loss = loss_of(NAN, NAN, NAN)};
	const struct kind_sums *sums = all_kinds ? all_kinds->kinds[kind] : NULL;
	double core_s = all_kinds ? sum_of(all_kinds->covered_core_s) : 0;
	double wasted_core_s[SHARE_COUNT];
	double busiest_core_s;

	for (int share = 0; share < SHARE_COUNT; share++) {
		group.budget[share] =
			sums && sums->core_s > 0 ? sums->budget_core_s[share] / sums->core_s : NAN;
		wasted_core_s[share] = sums && sums->knows_waste ? sums->wasted_core_s[share] : NAN;
	}
	group.waste = waste_of(wasted_core_s);
	for (int i = 0; i < COVERAGE_COUNT; i++)
		group.coverage[i] =
			all_kinds && core_s > 0 ? all_kinds->covered_core_s[i] / core_s : NAN;
	if (!sums)
		return group;
	group.details = kind == KIND_COMPLETE ? all_kinds->details : NULL;
	group.jobs = sums->jobs;
	group.core_s = sums->core_s;
	busiest_core_s = sums->held_core_s - sums->communication_core_s;
	group.loss =
		loss_of(sums->held_core_s, busiest_core_s, busiest_core_s - sums->imbalance_core_s);
	if (sums->split_core_s > sums->held_core_s / 2)
		group.wait_share = sums->waiting_core_s / sums->split_core_s;
	take_top(group.calls, sums->calls, sums->held_core_s);
	take_top(group.libraries, sums->libraries, sums->core_s);
	take_top(group.findings, sums->findings, group.waste.core_s);
	group.finding = group.findings[0].name;
	loss_set_cause(&group.loss, group.finding);
	return group;
}

static int compare_groups(const void *a, const void *b)
{
	const struct group *first = a;
	const struct group *second = b;
	int order = ORDER(fmax(second->waste.core_s, 0), fmax(first->waste.core_s, 0));

	order = order ?: ORDER(second->core_s, first->core_s);
	return order ?: strverscmp(first->name, second->name);
}

GArray *cluster_stats_groups(const struct cluster_stats *stats, enum grouping grouping,
			     enum job_kind kind)
{
	GArray *groups = array_new(struct group);
	GHashTableIter iterator;
	void *name;
	void *sums;

	g_hash_table_iter_init(&iterator, stats->sums->groups[grouping]);
	while (g_hash_table_iter_next(&iterator, &name, &sums)) {
		struct group group = group_of(name, sums, kind);

		if (group.jobs > 0)
			g_array_append_val(groups, group);
	}
	g_array_sort(groups, compare_groups);
	return groups;
}

struct group cluster_stats_group(const struct cluster_stats *stats, enum grouping grouping,
				 const char *name, enum job_kind kind)
{
	return group_of(name, g_hash_table_lookup(stats->sums->groups[grouping], name), kind);
}

struct group cluster_stats_total(const struct cluster_stats *stats, enum job_kind kind)
{
	return group_of("total", stats->sums->all, kind);
}

GArray *cluster_stats_libraries(const struct cluster_stats *stats)
{
	const GArray *libraries = stats->sums->libraries;
	double core_s = 0;

	for (unsigned i = 0; i < libraries->len; i++)
		core_s += g_array_index(libraries, struct named_time, i).core_s;
	return shares_of(libraries, core_s);
}
