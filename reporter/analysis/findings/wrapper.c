/* Recognizes programs that call MPI through one function of their own. The source line of such a
 * wrapper says little, so the report advises recording call stacks. */
#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/findings/analysis.h"

/* Returns a call site of the calling function that has over half of the MPI time, by the weighted
 * Boyer-Moore majority vote. If no function has that much, it returns an arbitrary site or NULL. */
static const struct call_site *majority_caller(const struct run *run)
{
	const struct call_site *candidate = NULL;
	double lead_s = 0;

	pointers_for_each(const struct call_site, site, run->sites) {
		if (is_init_or_finalize(site->name))
			continue;
		lead_s += candidate && candidate->location.caller == site->location.caller
				  ? site_main_thread_s(site)
				  : -site_main_thread_s(site);
		if (lead_s < 0) {
			candidate = site;
			lead_s = -lead_s;
		}
	}
	return candidate;
}

char *findings_wrapper_advice(const struct run *run)
{
	static const char *const outermost[] = {"main", "MAIN__", "<module>", NULL};
	const struct call_site *candidate = majority_caller(run);
	struct time_sums sums = time_sums_of_run(run);
	g_autofree char *name = NULL;
	double wrapped_s = 0;

	if (!candidate || !candidate->location.caller || candidate->stack ||
	    g_strv_contains(outermost, candidate->location.caller))
		return NULL;
	pointers_for_each(const struct call_site, site, run->sites) {
		if (site->location.caller != candidate->location.caller)
			continue;
		/* A function that starts or ends MPI is a main program, which in Fortran has a name
		 * of its own. */
		if (is_init_or_finalize(site->name))
			return NULL;
		wrapped_s += site_main_thread_s(site);
	}
	if (wrapped_s < WRAPPER_MIN_SHARE * sums.mpi_s ||
	    wrapped_s < NOTABLE_SHARE * sums.elapsed_s || wrapped_s < NOTABLE_S * run->ranks->len)
		return NULL;
	name = format_caller(candidate->location.caller, LOCATION_WIDTH);
	return g_strdup_printf("Nearly all MPI time is in calls from %s; to see who calls that, "
			       "run again with --mpi-profile-opts=depth=4.",
			       name);
}
