/* The tables of call sites in the report in mpiP's layout. A figure that the profile does not hold
 * is printed as nan, and an unknown rank as -1. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "reporter/render/mpip/internal.h"

enum {
	TOP_SITES = 20
};

/* mpiP has separate tables for the bytes of messages, of file I/O and of one-sided transfers. */
enum payload {
	PAYLOAD_SENT,
	PAYLOAD_IO,
	PAYLOAD_RMA,
	PAYLOAD_COUNT
};

static const struct {
	const char *aggregate, *share, *verbose, *concise;
} titles[PAYLOAD_COUNT] = {
	{"Sent Message Size", "Sent%", "Message Sent statistics (all, sent bytes)",
	 "Message Sent statistics (all callsites, sent bytes)"},
	{"I/O Size", "I/O%", "I/O statistics (all, I/O bytes)",
	 "I/O statistics (all callsites, bytes)"},
	{"RMA Origin Size", "I/O%", "RMA statistics (all, origin bytes)",
	 "RMA Target statistics (all callsites, bytes)"},
};

#define site_at(sites, index) ((const struct numbered_site *)(sites)->pdata[index])

static enum payload payload_of(const struct call_site *site)
{
	if (function_class(site->name) == CALL_FILE)
		return PAYLOAD_IO;
	return function_class(site->name) == CALL_ONE_SIDED ? PAYLOAD_RMA : PAYLOAD_SENT;
}

static int by_name(const void *a, const void *b)
{
	return strcmp((*(struct numbered_site *const *)a)->name,
		      (*(struct numbered_site *const *)b)->name);
}

static int by_descending_bytes(const void *a, const void *b)
{
	return ORDER((*(struct numbered_site *const *)b)->site->stats.bytes,
		     (*(struct numbered_site *const *)a)->site->stats.bytes);
}

/* Returns the call sites that have bytes of PAYLOAD, or all call sites for PAYLOAD_COUNT. */
static GPtrArray *select_sites(const struct report *report, enum payload payload,
			       GCompareFunc order)
{
	GPtrArray *sites = g_ptr_array_new();

	for (unsigned i = 0; i < report->sites->len; i++) {
		const struct call_site *site = report_site(report, i)->site;

		if (payload == PAYLOAD_COUNT || (site->stats.bytes && payload_of(site) == payload))
			g_ptr_array_add(sites, report_site(report, i));
	}
	g_ptr_array_sort(sites, order);
	return sites;
}

static double mean_of(double sum, uint64_t count)
{
	return count ? sum / (double)count : NAN;
}

/* Returns the coefficient of variation of the ranks' times at SITE, or NAN if it is unknown. */
static double variation_of(const struct call_site *site)
{
	const struct spread *spread = &site->spread;
	double mean_s = mean_of(site->stats.seconds, spread->ranks);

	if (spread->ranks == 1 || mean_s == 0)
		return 0;
	if (spread->ranks == 0 || isnan(spread->squares))
		return NAN;
	return sqrt(MAX(spread->squares - mean_s * site->stats.seconds, 0) / (spread->ranks - 1)) /
	       mean_s;
}

static void print_aggregate_time(const struct report *report)
{
	bool has_variation = report->settings->depth > 0;

	report_heading(report, "Aggregate Time (top twenty, descending, milliseconds)");
	fprintf(report->to, "Call                 Site       Time    App%%    MPI%%      Count%s\n",
		has_variation ? "    COV" : "");
	for (unsigned i = 0; i < MIN(report->sites->len, TOP_SITES); i++) {
		const struct numbered_site *numbered = report_site(report, i);
		const struct call_stats *stats = &numbered->site->stats;

		fprintf(report->to, "%-20s %4u", numbered->name, numbered->id);
		report_number(report, 10, 3, 1e3 * stats->seconds);
		fprintf(report->to, "  %6.2f  %6.2f %10" PRIu64,
			report_percent(stats->seconds, report->app_s),
			report_percent(stats->seconds, report->mpi_s), stats->count);
		if (has_variation)
			fprintf(report->to, " %6.2f", variation_of(numbered->site));
		fputc('\n', report->to);
	}
}

static void print_aggregate_bytes(const struct report *report, enum payload payload)
{
	g_autoptr(GPtrArray) sites = select_sites(report, payload, by_descending_bytes);
	double all_bytes = 0;

	if (sites->len == 0)
		return;
	for (unsigned i = 0; i < sites->len; i++)
		all_bytes += (double)site_at(sites, i)->site->stats.bytes;
	report_heading(report, "Aggregate %s (top twenty, descending, bytes)",
		       titles[payload].aggregate);
	fprintf(report->to, "Call                 Site      Count      Total       Avrg %6s\n",
		titles[payload].share);
	for (unsigned i = 0; i < MIN(sites->len, TOP_SITES); i++) {
		const struct numbered_site *numbered = site_at(sites, i);
		const struct call_stats *stats = &numbered->site->stats;

		fprintf(report->to, "%-20s %4u %10" PRIu64, numbered->name, numbered->id,
			stats->count);
		report_number(report, 10, 3, (double)stats->bytes);
		report_number(report, 10, 3, mean_of((double)stats->bytes, stats->count));
		fprintf(report->to, " %6.2f\n", report_percent((double)stats->bytes, all_bytes));
	}
}

void site_tables_print_top(const struct report *report)
{
	print_aggregate_time(report);
	for (int payload = 0; payload < PAYLOAD_COUNT; payload++)
		print_aggregate_bytes(report, payload);
}

/* Prints the first columns of one rank's row or, if PER_RANK is NULL, of the row for all ranks.
 * Returns the call statistics for the rest of the row. */
static const struct call_stats *begin_row(const struct report *report,
					  const struct numbered_site *numbered,
					  const struct per_rank_stats *per_rank, int count_width)
{
	const struct call_stats *stats = per_rank ? &per_rank->stats : &numbered->site->stats;
	g_autofree char *rank = per_rank ? g_strdup_printf("%u", per_rank->rank) : g_strdup("*");

	fprintf(report->to, "%-17s %4u %4s %*" PRIu64, numbered->name, numbered->id, rank,
		count_width, stats->count);
	return stats;
}

static void print_time_row(const struct report *report, const struct numbered_site *numbered,
			   const struct per_rank_stats *per_rank)
{
	const struct rank *rank = per_rank ? run_find_rank(report->run, per_rank->rank) : NULL;
	double app_s = rank ? rank->elapsed_s : report->app_s;
	double mpi_s = rank ? report_mpi_s(rank) : report->mpi_s;
	double unit = per_rank && per_rank->lacks_extremes ? NAN : 1e3;
	const struct call_stats *stats;

	if (per_rank &&
	    report_percent(per_rank->stats.seconds, mpi_s) < report->settings->threshold_percent)
		return;
	stats = begin_row(report, numbered, per_rank, 6);
	report_number(report, 8, 3, unit * stats->max_seconds);
	report_number(report, 8, 3, 1e3 * mean_of(stats->seconds, stats->count));
	report_number(report, 8, 3, stats->count ? unit * stats->min_seconds : NAN);
	fprintf(report->to, " %6.2f %6.2f\n", report_percent(stats->seconds, app_s),
		report_percent(stats->seconds, mpi_s));
}

static void print_bytes_row(const struct report *report, const struct numbered_site *numbered,
			    const struct per_rank_stats *per_rank)
{
	double unit = per_rank && per_rank->lacks_extremes ? NAN : 1;
	const struct call_stats *stats;

	if (per_rank && per_rank->stats.bytes == 0)
		return;
	stats = begin_row(report, numbered, per_rank, 7);
	report_number(report, 9, 4, unit * (double)stats->max_bytes);
	report_number(report, 9, 4, mean_of((double)stats->bytes, stats->count));
	report_number(report, 9, 4, unit * (double)stats->min_bytes);
	report_number(report, 9, 4, (double)stats->bytes);
	fputc('\n', report->to);
}

static void print_rows(const struct report *report, const GPtrArray *sites,
		       __typeof__(print_time_row) *print_row)
{
	for (unsigned s = 0; s < sites->len; s++) {
		const struct call_site *site = site_at(sites, s)->site;

		fputs(s ? "\n" : "", report->to);
		for (unsigned i = 0; site->per_rank && i < site->per_rank->len; i++)
			print_row(report, site_at(sites, s), site_per_rank(site, i));
		print_row(report, site_at(sites, s), NULL);
	}
}

void site_tables_print_verbose(const struct report *report)
{
	g_autoptr(GPtrArray) all = select_sites(report, PAYLOAD_COUNT, by_name);
	unsigned row_count = 0;

	for (unsigned i = 0; i < all->len; i++)
		row_count +=
			site_at(all, i)->site->per_rank ? site_at(all, i)->site->per_rank->len : 0;
	report_heading(report, "Callsite Time statistics (all, milliseconds): %u", row_count);
	fputs("Name              Site Rank  Count      Max     Mean      Min   App%   MPI%\n",
	      report->to);
	print_rows(report, all, print_time_row);
	for (int payload = 0; payload < PAYLOAD_COUNT; payload++) {
		g_autoptr(GPtrArray) sites = select_sites(report, payload, by_name);

		if (sites->len == 0)
			continue;
		report_heading(report, "Callsite %s", titles[payload].verbose);
		fputs("Name              Site Rank   Count       Max      Mean       Min       "
		      "Sum\n",
		      report->to);
		print_rows(report, sites, print_bytes_row);
	}
}

static void begin_spreads(const struct report *report, const char *title, unsigned count)
{
	report_heading(report, "Callsite %s: %u", title, count);
	fputs("Name              Site   Tasks       Max      Mean       Min MaxRnk MinRnk\n",
	      report->to);
}

/* EXTREMES is NULL if they are unknown. */
static void print_spread(const struct report *report, const struct numbered_site *numbered,
			 const struct extremes *extremes, double sum, double unit)
{
	uint32_t ranks = numbered->site->spread.ranks;

	fprintf(report->to, "%-17s %4u %7d", numbered->name, numbered->id, ranks ? (int)ranks : -1);
	report_number(report, 9, 4, extremes ? unit * extremes->max : NAN);
	report_number(report, 9, 4, unit * mean_of(sum, ranks));
	report_number(report, 9, 4, extremes ? unit * extremes->min : NAN);
	fprintf(report->to, " %6d %6d\n", extremes ? (int)extremes->max_rank : -1,
		extremes ? (int)extremes->min_rank : -1);
}

void site_tables_print_concise(const struct report *report)
{
	begin_spreads(report, "Time statistics (all callsites, milliseconds)", report->sites->len);
	for (unsigned i = 0; i < report->sites->len; i++) {
		const struct call_site *site = report_site(report, i)->site;

		print_spread(report, report_site(report, i),
			     site->spread.ranks ? &site->spread.seconds : NULL, site->stats.seconds,
			     1e3);
	}
	for (int payload = 0; payload < PAYLOAD_COUNT; payload++) {
		g_autoptr(GPtrArray) sites = select_sites(report, payload, by_descending_bytes);

		/* mpiP leaves out a table that would have a single row. */
		if (sites->len < 2)
			continue;
		begin_spreads(report, titles[payload].concise, sites->len);
		for (unsigned i = 0; i < sites->len; i++) {
			const struct call_site *site = site_at(sites, i)->site;
			bool is_known = site->spread.ranks && !isnan(site->spread.squares);

			print_spread(report, site_at(sites, i),
				     is_known ? &site->spread.bytes : NULL,
				     (double)site->stats.bytes, 1);
		}
	}
}
