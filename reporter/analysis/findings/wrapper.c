/* Programs that call MPI through one function of their own, whose line says little. */
#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/findings/analysis.h"

#define NEARLY_ALL 0.8

/* The caller that has more than half of the time, if any has: a weighted majority vote. */
static const struct call_site *elect(const struct run *run)
{
	const struct call_site *leader = NULL;
	double lead_s = 0;

	for (unsigned i = 0; i < run->sites->len; i++) {
		const struct call_site *site = run_site(run, i);

		if (is_init_or_finalize(site->name))
			continue;
		lead_s += leader && leader->location.caller == site->location.caller
				  ? site_own_s(site)
				  : -site_own_s(site);
		if (lead_s < 0) {
			leader = site;
			lead_s = -lead_s;
		}
	}
	return leader;
}

char *findings_wrapper_advice(const struct run *run)
{
	static const char *const outermost[] = {"main", "MAIN__", "<module>", NULL};
	const struct call_site *leader = elect(run);
	struct time_sums sums = time_sums_of_run(run);
	g_autofree char *name = NULL;
	double inside_s = 0;

	if (!leader || !leader->location.caller || leader->stack ||
	    g_strv_contains(outermost, leader->location.caller))
		return NULL;
	for (unsigned i = 0; i < run->sites->len; i++) {
		const struct call_site *site = run_site(run, i);

		/* A Fortran program has a name of its own, but is nobody's wrapper. */
		if (site->location.caller == leader->location.caller &&
		    is_init_or_finalize(site->name))
			return NULL;
		if (site->location.caller == leader->location.caller)
			inside_s += site_own_s(site);
	}
	if (inside_s < NEARLY_ALL * sums.mpi_s || inside_s < NOTABLE_SHARE * sums.elapsed_s ||
	    inside_s < NOTABLE_S * run->ranks->len)
		return NULL;
	name = format_caller(leader->location.caller, LOCATION_WIDTH);
	return g_strdup_printf("Nearly all MPI time is in calls from %s; to see who calls that, "
			       "run again with --mpi-profile-opts=depth=4.",
			       name);
}
