/* The pieces of text that the rules share. */
#include "reporter/analysis/caller_chains.h"
#include "reporter/analysis/findings/analysis.h"

/* A finding's text lists at most this many ranges of ranks. */
#define LISTED_RANGES 4

const char *describe_call(struct analysis *analysis, const char *name,
			  const struct location *location)
{
	bool has_only_function = location->caller && !location->file;

	return analysis_printf(
		analysis, "%s %s %s", keep(analysis->out, format_printable(name)),
		has_only_function ? "in" : "at",
		keep(analysis->out, has_only_function
					    ? format_caller(location->caller, COMMAND_WIDTH)
					    : format_location(location, COMMAND_WIDTH)));
}

const char *describe_ranks(struct analysis *analysis, const GArray *ranges)
{
	return keep(analysis->out, format_ranks(ranges, LISTED_RANGES));
}

const char *describe_share(struct analysis *analysis, double share)
{
	return analysis_printf(analysis, "%.0f%%", 100 * CLAMP(share, 0, 1));
}

const char *describe_site(struct analysis *analysis, const struct call_site *site)
{
	g_autoptr(GArray) chains = caller_chains_of(site);
	const struct caller_chain *chain = (const struct caller_chain *)chains->data;
	const char *call = describe_call(analysis, site->name, &site->location);

	if (location_is_own(&site->location) || chains->len == 0 ||
	    chain->share < MAIN_CALLER_SHARE)
		return call;
	return analysis_printf(analysis, "%s (called from %s)", call,
			       keep(analysis->out, caller_chain_brief(chain, LOCATION_WIDTH)));
}

const char *describe_stretch(struct analysis *analysis, const struct call_site *site)
{
	const struct site_name *previous = &site->previous;
	const char *call = describe_call(analysis, site->name, &site->location);
	const char *before = previous->name
				     ? describe_call(analysis, previous->name, &previous->location)
				     : NULL;

	if (!before)
		return analysis_printf(analysis, "before the %s", call);
	if (strcmp(before, call) == 0)
		return analysis_printf(analysis, "between one %s and the next", call);
	return analysis_printf(analysis, "between the %s and the %s", before, call);
}
