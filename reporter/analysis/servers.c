#include "reporter/analysis/servers.h"

#include "reporter/util/ranges.h"

/* A server's share of time in MPI is this far above the median rank's, or is SERVER_IDLE_SHARE. The
 * bar is low, because a server that polls spends much of its waiting between the calls. */
#define SERVER_MIN_EXTRA_MPI_SHARE 0.25
/* Above this share of time in MPI, a rank hardly works. */
#define SERVER_IDLE_SHARE 0.9
/* Above this share, rank 0's time in MPI_Gather and MPI_Reduce counts as a master's. */
#define SERVER_IDLE_ROOT_SHARE 0.95
/* A rank with over this many times the median number of partners (the ranks that it exchanges
 * messages with) has another role than the rest. */
#define SERVER_PARTNERS_FACTOR 2
/* At most one rank in this many is a server. If more look like servers, none is. */
#define MIN_RANKS_PER_SERVER 3

/* What the ranks of a run are like in general. */
struct typical {
	const struct rank *rank; /* the rank with the median share of time in MPI */
	double partners;	 /* the median number of partners */
	bool uses_any_source;	 /* most ranks receive from MPI_ANY_SOURCE */
};

static double mpi_share(const struct rank *rank)
{
	return rank->elapsed_s > 0 ? rank->mpi_s / rank->elapsed_s : 0;
}

static int by_mpi_share(const void *a, const void *b)
{
	return ORDER(mpi_share(*(struct rank *const *)a), mpi_share(*(struct rank *const *)b));
}

static int by_partners(const void *a, const void *b)
{
	return ORDER((*(struct rank *const *)a)->partners, (*(struct rank *const *)b)->partners);
}

static struct typical typical_of(const struct run *run)
{
	g_autoptr(GPtrArray) ranks = g_ptr_array_new();
	unsigned middle = (run->ranks->len - 1) / 2;
	unsigned any_source_count = 0;
	struct typical typical;

	for (unsigned i = 0; i < run->ranks->len; i++) {
		g_ptr_array_add(ranks, run_rank(run, i));
		any_source_count += run_rank(run, i)->uses_any_source;
	}
	g_ptr_array_sort(ranks, by_mpi_share);
	typical.rank = ranks->pdata[middle];
	g_ptr_array_sort(ranks, by_partners);
	typical.partners = ((const struct rank *)ranks->pdata[middle])->partners;
	typical.uses_any_source = any_source_count > run->ranks->len / 2;
	return typical;
}

/* Returns whether RANK spends most of its MPI time at call sites that under half of the ranks
 * reach, or as the idle root of MPI_Gather and MPI_Reduce. */
static bool has_calls_of_its_own(const struct run *run, const struct rank *rank)
{
	bool is_idle_root = rank->rank == 0 && mpi_share(rank) > SERVER_IDLE_ROOT_SHARE;
	double own_s = 0;

	pointers_for_each(const struct call_site, site, run->sites) {
		const struct per_rank_stats *of_rank = site_find_rank(site, rank->rank);
		bool gathers = function_traits(site->name)->gathers;

		if (of_rank && !is_init_or_finalize(site->name) &&
		    (2 * site->spread.ranks < run->ranks->len || (gathers && is_idle_root)))
			own_s += of_rank->stats.seconds;
	}
	return own_s > rank->mpi_s / 2;
}

static bool is_server(const struct run *run, const struct rank *rank, const struct typical *typical)
{
	if (mpi_share(rank) <
	    MIN(SERVER_MIN_EXTRA_MPI_SHARE + mpi_share(typical->rank), SERVER_IDLE_SHARE))
		return false;
	if (rank->uses_any_source && !typical->uses_any_source)
		return true;
	if (rank->program != typical->rank->program && mpi_share(rank) > SERVER_IDLE_SHARE)
		return true;
	/* Of two ranks, neither's partners or call sites are the typical ones. */
	return run->ranks->len > 2 &&
	       (rank->partners > SERVER_PARTNERS_FACTOR * MAX(typical->partners, 1) ||
		has_calls_of_its_own(run, rank));
}

GArray *servers_of(const struct run *run)
{
	struct typical typical = typical_of(run);
	GArray *servers = ranges_new();

	for (unsigned i = 0; run->ranks->len > 1 && i < run->ranks->len; i++)
		if (is_server(run, run_rank(run, i), &typical))
			ranges_append(servers, run_rank(run, i)->rank, run_rank(run, i)->rank);
	if (ranges_count(servers) > MAX(run->ranks->len / MIN_RANKS_PER_SERVER, 1))
		g_array_set_size(servers, 0);
	return servers;
}
