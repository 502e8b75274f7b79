#include "reporter/analysis/job_traits.h"

#include "reporter/analysis/holdings.h"

/* A node is slow in a job if it has worked this many times as long as the median node. */
#define MIN_SLOWDOWN 1.08
/* The median node must have worked this long, and for this share of its time. */
#define MIN_WORK_S 0.1
#define MIN_WORK_SHARE 0.1

/* This is stored, so it must not change with GLib's version, as g_str_hash() might. */
static uint32_t hash_of(const char *text)
{
	g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);

	digest[8] = '\0';
	return (uint32_t)g_ascii_strtoull(digest, NULL, 16);
}

static uint32_t hash_of_builds(const struct run *run)
{
	g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
	uint32_t hash = 0;

	pointers_for_each(const struct call_site, site, run->sites)
		if (site->location.module_id &&
		    g_hash_table_add(ids, (void *)site->location.module_id))
			hash += hash_of(site->location.module_id);
	return hash;
}

/* Hashes are added up, so that the order of the runs does not matter. The number of polls and of
 * waits depends on timing, and the path of a program on its build. */
struct fingerprint fingerprint_of(const struct profile *profile)
{
	struct fingerprint fingerprint = {.build = hash_of_builds(profile_costliest_run(profile))};

	pointers_for_each(const struct run, run, profile->runs) {
		g_autofree char *words = g_strconcat(run->program, strchr(run->command, ' '), NULL);

		fingerprint.arguments += hash_of(words);
		pointers_for_each(const struct call_site, site, run->sites) {
			if (function_class(site->name) > CALL_ONE_SIDED)
				continue;
			fingerprint.calls += (double)site->stats.count;
			fingerprint.bytes += (double)site->stats.bytes;
		}
		array_for_each(const struct rank, rank, run->ranks)
			fingerprint.read_bytes += rank->usage.read_bytes;
	}
	return fingerprint;
}

struct host_work {
	const char *host;
	unsigned ranks; /* rank 0 included */
	double work_s;
};

/* Rank 0 comes last on its host. */
static int by_host_and_work(const void *a, const void *b)
{
	const struct rank *first = *(const struct rank *const *)a;
	const struct rank *second = *(const struct rank *const *)b;

	return strcmp(first->host, second->host) ?: ORDER(first->rank == 0, second->rank == 0) ?: ORDER(rank_work_s(first), rank_work_s(second));
}

static int by_work(const void *a, const void *b)
{
	return ORDER(((const struct host_work *)a)->work_s, ((const struct host_work *)b)->work_s);
}

/* Returns the hosts of RUN in ascending order of work. LEFT_OUT gets a host that has only rank 0.
 */
static GArray *work_by_host(const struct run *run, const char **left_out)
{
	g_autoptr(GPtrArray) sorted = g_ptr_array_new();
	GArray *hosts = array_new(struct host_work);
	const struct rank **ranks;

	array_for_each(struct rank, rank, run->ranks)
		g_ptr_array_add(sorted, rank);
	g_ptr_array_sort(sorted, by_host_and_work);
	ranks = (const struct rank **)sorted->pdata;
	for (unsigned first = 0, end = 0; first < sorted->len; first = end) {
		unsigned others;

		while (end < sorted->len && ranks[end]->host == ranks[first]->host)
			end++;
		others = end - first - (ranks[end - 1]->rank == 0);
		if (others)
			g_array_append_vals(
				hosts,
				&(struct host_work){ranks[first]->host, end - first,
						    rank_work_s(ranks[first + (others - 1) / 2])},
				1);
		else
			*left_out = ranks[first]->host;
	}
	g_array_sort(hosts, by_work);
	return hosts;
}

static const char *slurm_name(const struct profile *profile, const char *host)
{
	const struct node_allocation *node = holdings_find_node(profile, host);

	return node && node->name ? node->name : host;
}

struct node_comparison node_comparison_of(const struct profile *profile)
{
	const struct run *run = profile_costliest_run(profile);
	struct node_comparison comparison = {0};
	const char *left_out = NULL;
	g_autoptr(GArray) hosts = work_by_host(run, &left_out);
	const struct host_work *median;
	unsigned slow_count = 0;

	if (!run_is_complete(run) || run_has_unequal_intervals(run) || hosts->len < 2 ||
	    hosts->len + (left_out != NULL) != profile->allocation.nodes)
		return comparison;
	median = &g_array_index(hosts, struct host_work, (hosts->len - 1) / 2);
	if (median->work_s < MAX(MIN_WORK_S, MIN_WORK_SHARE * run_rank(run, 0)->elapsed_s))
		return comparison;
	comparison.count = hosts->len;
	comparison.left_out = left_out ? slurm_name(profile, left_out) : NULL;
	for (unsigned i = hosts->len; i-- > 0 && slow_count < MAX_SLOW_NODES;) {
		const struct host_work *host = &g_array_index(hosts, struct host_work, i);

		/* More ranks leave each less of the memory's bandwidth. */
		if (host->work_s >= MIN_SLOWDOWN * median->work_s && host->ranks <= median->ranks)
			comparison.slow[slow_count++] = (struct slow_node){
				slurm_name(profile, host->host), host->work_s / median->work_s};
	}
	return comparison;
}
