#include "reporter/analysis/cluster_stats.h"

#include <math.h>
#include <string.h>
#include <time.h>

enum {
	/* More than there are MPI functions, so only made-up names are left out. */
	MAX_WEIGHTS = 512
};

/* Core time by name. The names are interned. */
struct weight {
	const char *name;
	double core_s;
};

struct kind_sums {
	double jobs;
	double core_s;
	double held_core_s;
	double imbalance_core_s;
	double communication_core_s;
	double split_core_s; /* held by the jobs that state their waiting */
	double waiting_core_s;
	GArray *calls; /* these two of struct weight */
	GArray *libraries;
};

struct group_sums {
	double covered_core_s[COVERAGE_COUNT];
	struct kind_sums *kinds[KIND_COUNT]; /* NULL without a job */
};

struct cluster_stats_sums {
	GHashTable *groups[GROUPING_COUNT]; /* from interned names to struct group_sums, or NULL */
	struct group_sums *all;
	GArray *libraries;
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
	unsigned most = 1U << size_class;
	char name[32];

	if (most > 2)
		g_snprintf(name, sizeof(name), "%u-%u cores", most / 2 + 1, most);
	else
		g_strlcpy(name, most == 1 ? "1 core" : "2 cores", sizeof(name));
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

static const char *name_in(enum grouping grouping, const struct past_job *job)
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

static GArray *weights_new(void)
{
	return g_array_new(false, false, sizeof(struct weight));
}

static void weights_add(GArray *weights, const char *name, double core_s)
{
	for (unsigned i = 0; name && i < weights->len; i++) {
		if (g_array_index(weights, struct weight, i).name == name) {
			g_array_index(weights, struct weight, i).core_s += core_s;
			return;
		}
	}
	if (name && weights->len < MAX_WEIGHTS)
		g_array_append_vals(weights, &(struct weight){name, core_s}, 1);
}

static int by_falling(double first, double second)
{
	return (first < second) - (first > second);
}

static int compare_portions(const void *a, const void *b)
{
	const struct named_share *first = a;
	const struct named_share *second = b;
	int order = by_falling(first->share, second->share);

	return order ? order : strcmp(first->name, second->name);
}

static GArray *portions_of(const GArray *weights, double whole_core_s)
{
	GArray *portions = g_array_new(false, false, sizeof(struct named_share));

	for (unsigned i = 0; i < weights->len; i++) {
		const struct weight *weight = &g_array_index(weights, struct weight, i);
		double share = whole_core_s > 0 ? weight->core_s / whole_core_s : NAN;

		g_array_append_vals(portions, &(struct named_share){weight->name, share}, 1);
	}
	g_array_sort(portions, compare_portions);
	return portions;
}

static void take_top(struct named_share top[TOP_SHARES], const GArray *weights, double whole_core_s)
{
	g_autoptr(GArray) portions = portions_of(weights, whole_core_s);

	for (unsigned i = 0; i < MIN(portions->len, TOP_SHARES); i++)
		top[i] = g_array_index(portions, struct named_share, i);
}

static void group_sums_free(void *data)
{
	struct group_sums *group = data;

	for (int kind = 0; kind < KIND_COUNT; kind++) {
		if (group->kinds[kind]) {
			g_array_unref(group->kinds[kind]->calls);
			g_array_unref(group->kinds[kind]->libraries);
			g_free(group->kinds[kind]);
		}
	}
	g_free(group);
}

static void add_to_group(struct group_sums *group, const struct past_job *job)
{
	const struct summary *summary = &job->summary;
	struct kind_sums *sums = group->kinds[job->kind];

	if (!sums) {
		sums = group->kinds[job->kind] = g_new0(struct kind_sums, 1);
		sums->calls = weights_new();
		sums->libraries = weights_new();
	}
	group->covered_core_s[job->coverage] += job->core_s;
	sums->jobs++;
	sums->core_s += job->core_s;
	weights_add(sums->libraries, summary->library, job->core_s);
	/* They are NAN for all the jobs of a kind, or for none. */
	sums->held_core_s += summary->loss.held_core_s;
	sums->imbalance_core_s += summary->loss.imbalance_core_s;
	sums->communication_core_s += summary->loss.communication_core_s;
	if (!isnan(summary->wait_share)) {
		sums->split_core_s += summary->loss.held_core_s;
		sums->waiting_core_s += summary->wait_share * summary->loss.held_core_s;
	}
	for (int i = 0; i < TOP_SHARES && summary->loss.held_core_s > 0; i++)
		weights_add(sums->calls, summary->calls[i].name,
			    summary->calls[i].share * summary->loss.held_core_s);
}

static void clear_job(void *job)
{
	g_free((char *)((struct past_job *)job)->id);
	g_free((char *)((struct past_job *)job)->name);
}

static void note_if_among_worst(GArray *worst, const struct past_job *job)
{
	double lost_core_s = job->summary.loss.lost_core_s;
	unsigned position = worst->len;
	struct past_job copy;

	while (position > 0 &&
	       g_array_index(worst, struct past_job, position - 1).summary.loss.lost_core_s <
		       lost_core_s)
		position--;
	if (position == WORST_JOBS || lost_core_s <= 0)
		return;
	copy = *job;
	copy.id = g_strdup(job->id);
	copy.name = g_strdup(job->name);
	g_array_insert_val(worst, position, copy);
	g_array_set_size(worst, MIN(worst->len, WORST_JOBS));
}

struct cluster_stats *cluster_stats_new(unsigned groupings)
{
	struct cluster_stats *stats = g_new0(struct cluster_stats, 1);

	stats->worst = g_array_new(false, false, sizeof(struct past_job));
	g_array_set_clear_func(stats->worst, clear_job);
	stats->sums = g_new0(struct cluster_stats_sums, 1);
	stats->sums->all = g_new0(struct group_sums, 1);
	stats->sums->libraries = weights_new();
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

static struct group_sums *find_or_add(GHashTable *groups, const char *name)
{
	struct group_sums *group = g_hash_table_lookup(groups, name);

	if (!group) {
		group = g_new0(struct group_sums, 1);
		g_hash_table_insert(groups, (char *)name, group);
	}
	return group;
}

void cluster_stats_add(struct cluster_stats *stats, const struct past_job *job)
{
	const struct loss *loss = &job->summary.loss;

	stats->cluster = stats->jobs == 0 || stats->cluster == job->cluster ? job->cluster : NULL;
	if (stats->jobs++ == 0 || job->end_unix_s < stats->first_end_unix_s)
		stats->first_end_unix_s = job->end_unix_s;
	stats->last_end_unix_s = MAX(stats->last_end_unix_s, job->end_unix_s);
	stats->comments[job->comment]++;
	stats->covered_core_s[job->coverage] += job->core_s;
	weights_add(stats->sums->libraries, job->summary.library, job->core_s);
	add_to_group(stats->sums->all, job);
	for (int grouping = 0; grouping < GROUPING_COUNT; grouping++)
		if (stats->sums->groups[grouping])
			add_to_group(
				find_or_add(stats->sums->groups[grouping], name_in(grouping, job)),
				job);
	if (job->kind != KIND_COMPLETE || isnan(loss->parallel))
		return;
	note_if_among_worst(stats->worst, job);
	stats->held_core_s[size_class_of(job->cpus)]
			  [MIN((int)(loss->parallel * EFFICIENCY_BANDS), EFFICIENCY_BANDS - 1)] +=
		loss->held_core_s;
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

static struct group group_of(const char *name, const struct group_sums *all_kinds,
			     enum job_kind kind)
{
	struct group group = {name, job_kind_name(kind), .wait_share = NAN,
			      .loss = loss_of(NAN, NAN, NAN)};
	const struct kind_sums *sums = all_kinds ? all_kinds->kinds[kind] : NULL;
	double core_s = all_kinds ? sum_of(all_kinds->covered_core_s) : 0;
	double busiest_core_s;

	for (int i = 0; i < COVERAGE_COUNT; i++)
		group.coverage[i] =
			all_kinds && core_s > 0 ? all_kinds->covered_core_s[i] / core_s : NAN;
	if (!sums)
		return group;
	group.jobs = sums->jobs;
	group.core_s = sums->core_s;
	busiest_core_s = sums->held_core_s - sums->communication_core_s;
	group.loss =
		loss_of(sums->held_core_s, busiest_core_s, busiest_core_s - sums->imbalance_core_s);
	if (sums->split_core_s > sums->held_core_s / 2)
		group.wait_share = sums->waiting_core_s / sums->split_core_s;
	take_top(group.calls, sums->calls, sums->held_core_s);
	take_top(group.libraries, sums->libraries, sums->core_s);
	return group;
}

static int compare_groups(const void *a, const void *b)
{
	const struct group *first = a;
	const struct group *second = b;
	int order = by_falling(first->loss.lost_core_s, second->loss.lost_core_s);

	if (!order)
		order = by_falling(first->core_s, second->core_s);
	return order ? order : strverscmp(first->name, second->name);
}

GArray *cluster_stats_groups(const struct cluster_stats *stats, enum grouping grouping,
			     enum job_kind kind)
{
	GArray *groups = g_array_new(false, false, sizeof(struct group));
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
		core_s += g_array_index(libraries, struct weight, i).core_s;
	return portions_of(libraries, core_s);
}
