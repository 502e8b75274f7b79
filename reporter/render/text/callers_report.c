#include "reporter/render/text/callers_report.h"

#include "reporter/analysis/efficiency.h"

/* The callers of a call site are listed if it has the first share of the ranks' time. Its missing
 * symbols are mentioned if it has the second. */
#define LISTED_SHARE 0.01
#define ADVISED_SHARE 0.03
/* A chain is listed if it has this share of its call site's time. */
#define MIN_CHAIN_SHARE 0.1

enum {
	LISTED_SITES = 3,
	LISTED_CHAINS = 3,
};

static bool has_share(const struct run *run, const struct call_site *site, double share)
{
	return !is_init_or_finalize(site->name) &&
	       site->stats.seconds > share * time_sums_of_run(run).elapsed_s;
}

GArray *callers_report_chains(const struct call_site *site, bool shows_all)
{
	GArray *chains = caller_chains_of(site);
	unsigned count = 0;

	if (shows_all)
		return chains;
	array_for_each(const struct caller_chain, chain, chains)
		count += count < LISTED_CHAINS && (count == 0 || chain->share >= MIN_CHAIN_SHARE);
	return g_array_set_size(chains, count == 1 && location_is_own(&site->location) ? 0 : count);
}

static void describe_chain(struct text_buffer *out, const struct caller_chain *chain)
{
	g_autofree char *text = caller_chain_text(chain, text_limit(out, LOCATION_WIDTH));
	g_autofree char *lines = format_wrapped(text, "        ", WRAP_WIDTH);

	say(out, "  %3.0f%%  %s", 100 * chain->share, g_strchug(lines));
}

void callers_report_describe(struct text_buffer *out, const struct run *run)
{
	unsigned listed = 0;

	pointers_for_each(const struct call_site, site, run->sites) {
		g_autoptr(GArray) chains = callers_report_chains(site, out->shows_all);

		if (chains->len == 0 || (!out->shows_all && (listed == LISTED_SITES ||
							     !has_share(run, site, LISTED_SHARE))))
			continue;
		say(out, "%sCallers of %s (%s), from the nearest outwards\n", listed++ ? "" : "\n",
		    printable(out, site->name),
		    shortened(out, format_location, &site->location, LOCATION_WIDTH));
		array_for_each(const struct caller_chain, chain, chains)
			describe_chain(out, chain);
	}
}

/* Returns the location that tells most about the costliest call site of RUN, or NULL if that takes
 * little time. */
static const struct location *costliest_location(const struct run *run)
{
	pointers_for_each(const struct call_site, site, run->sites) {
		g_autoptr(GArray) chains = NULL;
		const struct location *own;

		if (is_init_or_finalize(site->name))
			continue;
		if (!has_share(run, site, ADVISED_SHARE))
			break;
		chains = caller_chains_of(site);
		own = chains->len ? g_array_index(chains, struct caller_chain, 0).own : NULL;
		return own && own->file && !location_is_own(&site->location) ? own
									     : &site->location;
	}
	return NULL;
}

const char *callers_report_advice(struct text_buffer *out, const struct run *run)
{
	const struct location *location = costliest_location(run);

	if (!location || !location->module || location->file)
		return NULL;
	return formatted(
		out,
		"%s has no %s. To get them, build it with -g and do not strip it, or install its "
		"debug package. Or name such a copy of this very build with show --exe.",
		printable(out, basename(location->module)),
		location->caller ? "source lines" : "function names or source lines");
}
