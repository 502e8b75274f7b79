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

static bool stands_out(double share, double typical_share)
{
	return share >= MIN(SERVER_MIN_EXTRA_MPI_SHARE + typical_share, SERVER_IDLE_SHARE);
}

/* This spares most large runs the sorting of their ranks. */
static bool may_have_server(const struct run *run)
{
	double least = 1, most = 0;

	array_for_each(const struct rank, rank, run->ranks) {
		least = MIN(least, mpi_share(rank));
		most = MAX(most, mpi_share(rank));
	}
	return stands_out(most, least);
}

/* The share comes first, so that compare_doubles() sorts these. */
struct rank_share {
	double share;
	const struct rank *rank;
};

static struct typical typical_of(const struct run *run)
{
	g_autoptr(GArray) shares = array_new(struct rank_share);
	g_autoptr(GArray) partners = array_new(double);
	unsigned middle = (run->ranks->len - 1) / 2;
	unsigned any_source_count = 0;

	array_for_each(const struct rank, rank, run->ranks) {
		g_array_append_vals(shares, &(struct rank_share){mpi_share(rank), rank}, 1);
		g_array_append_vals(partners, &(double){rank->partners}, 1);
		any_source_count += rank->uses_any_source;
	}
	array_sort(shares, compare_doubles);
	array_sort(partners, compare_doubles);
	return (struct typical){g_array_index(shares, struct rank_share, middle).rank,
				g_array_index(partners, double, middle),
				any_source_count > run->ranks->len / 2};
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
	if (!stands_out(mpi_share(rank), mpi_share(typical->rank)))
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
	GArray *servers = ranges_new();
	struct typical typical;

	if (run->ranks->len < 2 || !may_have_server(run))
		return servers;
	typical = typical_of(run);
	for (unsigned i = 0; i < run->ranks->len; i++)
		if (is_server(run, run_rank(run, i), &typical))
			ranges_append(servers, run_rank(run, i)->rank, run_rank(run, i)->rank);
	if (ranges_count(servers) > MAX(run->ranks->len / MIN_RANKS_PER_SERVER, 1))
		g_array_set_size(servers, 0);
	return servers;
}
