/* A master or an I/O server waits by design. It is one of a few ranks that spend far longer in MPI
 * than the rest, and that also play another part than those. A rank that has merely been given too
 * little work does what the others do. */
#include "reporter/analysis/findings/findings.h"
#include "reporter/util/ranges.h"

struct usual {
	const struct rank *rank; /* that has the median share of time in MPI */
	double partners;	 /* the median */
	bool uses_any_source;
};

static double mpi_share(const struct rank *rank)
{
	return rank->elapsed_s > 0 ? rank->mpi_s / rank->elapsed_s : 0;
}

static int by_mpi_share(const void *a, const void *b)
{
	double first = mpi_share(*(const struct rank *const *)a);
	double second = mpi_share(*(const struct rank *const *)b);

	return (first > second) - (first < second);
}

static int by_partners(const void *a, const void *b)
{
	return compare_leading_ranks(&(*(const struct rank *const *)a)->partners,
				     &(*(const struct rank *const *)b)->partners);
}

static struct usual find_usual(const struct run *run)
{
	g_autoptr(GPtrArray) ranks = g_ptr_array_new();
	unsigned middle = (run->ranks->len - 1) / 2;
	unsigned any_source_count = 0;
	struct usual usual;

	for (unsigned i = 0; i < run->ranks->len; i++) {
		g_ptr_array_add(ranks, run_rank(run, i));
		any_source_count += run_rank(run, i)->uses_any_source;
	}
	g_ptr_array_sort(ranks, by_mpi_share);
	usual.rank = ranks->pdata[middle];
	g_ptr_array_sort(ranks, by_partners);
	usual.partners = ((const struct rank *)ranks->pdata[middle])->partners;
	usual.uses_any_source = any_source_count > run->ranks->len / 2;
	return usual;
}

/* Whether most of its MPI time is at lines that few ranks reach, or in gathering as their root. */
static bool has_calls_of_its_own(const struct run *run, const struct rank *rank)
{
	bool is_idle_root = rank->rank == 0 && mpi_share(rank) > 0.95;
	double own_s = 0;

	for (unsigned i = 0; i < run->sites->len; i++) {
		const struct call_site *site = run_site(run, i);
		const struct per_rank_stats *of_rank = site_find_rank(site, rank->rank);
		bool gathers = g_str_has_prefix(site->name, "MPI_Gather") ||
			       g_str_equal(site->name, "MPI_Reduce");

		if (of_rank && !is_init_or_finalize(site->name) &&
		    (2 * site->spread.ranks < run->ranks->len || (gathers && is_idle_root)))
			own_s += of_rank->stats.seconds;
	}
	return own_s > rank->mpi_s / 2;
}

static bool is_server(const struct run *run, const struct rank *rank, const struct usual *usual)
{
	/* One that polls spends much of its waiting between the calls. */
	if (mpi_share(rank) < MIN(0.25 + mpi_share(usual->rank), 0.9))
		return false;
	if (rank->uses_any_source && !usual->uses_any_source)
		return true;
	if (rank->program != usual->rank->program && mpi_share(rank) > 0.9)
		return true;
	return run->ranks->len > 2 &&
	       (rank->partners > 2 * MAX(usual->partners, 1) || has_calls_of_its_own(run, rank));
}

GArray *findings_servers(const struct run *run)
{
	struct usual usual = find_usual(run);
	GArray *servers = ranges_new();

	for (unsigned i = 0; run->ranks->len > 1 && i < run->ranks->len; i++)
		if (is_server(run, run_rank(run, i), &usual))
			ranges_append(servers, run_rank(run, i)->rank, run_rank(run, i)->rank);
	if (ranges_count(servers) > MAX(run->ranks->len / 3, 1))
		g_array_set_size(servers, 0);
	return servers;
}
