#include "reporter/analysis/caller_chains.h"

#include "reporter/util/format.h"

bool location_is_own(const struct location *location)
{
	if (!location->module)
		return false;
	if (location->module == location->file)
		return !strstr(location->file, "-packages/") &&
		       !strstr(location->file, "/lib/python3");
	return !strstr(basename(location->module), ".so");
}

/* Frames without a name are alike within one module, since their addresses tell a reader nothing.
 */
static int compare_functions(const struct location *a, const struct location *b)
{
	if (!a || !b)
		return ORDER(a != NULL, b != NULL);
	return g_strcmp0(a->caller, b->caller) ?: a->caller ? 0 : g_strcmp0(a->module, b->module);
}

static struct caller_chain chain_of(const struct call_site *site, const struct caller *caller)
{
	struct caller_chain chain = {.share = caller_share(site, caller)};
	unsigned count = 0;

	for (unsigned i = 1; i < stack_length_to_main(caller->stack) && !chain.own; i++) {
		const struct location *frame = stack_frame(caller->stack, i);

		if (location_is_own(frame))
			chain.own = frame;
		else if (!frame->caller || compare_functions(frame, frame - 1) == 0)
			chain.skips_frames |= count == CHAIN_NEAREST;
		else if (count < CHAIN_NEAREST)
			chain.nearest[count++] = frame;
		else
			chain.skips_frames = true;
	}
	return chain;
}

static int by_frames(const void *a, const void *b)
{
	const struct caller_chain *first = a;
	const struct caller_chain *second = b;
	int order = compare_functions(first->own, second->own)
			    ?: first->own ? ORDER(first->own->line, second->own->line)
					  : 0;

	for (int i = 0; !order && i < CHAIN_NEAREST; i++)
		order = compare_functions(first->nearest[i], second->nearest[i]);
	return order;
}

static void add_chain(void *sum, const void *more)
{
	((struct caller_chain *)sum)->share += ((const struct caller_chain *)more)->share;
}

static int by_descending_share(const void *a, const void *b)
{
	return ORDER(((const struct caller_chain *)b)->share,
		     ((const struct caller_chain *)a)->share);
}

GArray *caller_chains_of(const struct call_site *site)
{
	GArray *chains = array_new(struct caller_chain);

	for (unsigned i = 0; site->callers && i < site->callers->len; i++) {
		struct caller_chain chain =
			chain_of(site, &g_array_index(site->callers, struct caller, i));

		if (chain.own || chain.nearest[0])
			g_array_append_val(chains, chain);
	}
	sort_and_sum(chains, by_frames, add_chain);
	g_array_sort(chains, by_descending_share);
	return chains;
}

/* An address would stand for only one of the calls in a function. */
static char *name_of(const struct location *frame, bool with_line, long width)
{
	if (frame->file && with_line)
		return format_location(frame, width);
	return frame->caller ? format_caller(frame->caller, width)
			     : format_printable(basename(frame->module));
}

char *caller_chain_text(const struct caller_chain *chain, long width)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

	for (int i = 0; i < CHAIN_NEAREST && chain->nearest[i]; i++)
		g_ptr_array_add(names, name_of(chain->nearest[i], false, width));
	if (chain->skips_frames)
		g_ptr_array_add(names, g_strdup("..."));
	if (chain->own)
		g_ptr_array_add(names, name_of(chain->own, true, width));
	g_ptr_array_add(names, NULL);
	return g_strjoinv(" < ", (char **)names->pdata);
}

char *caller_chain_brief(const struct caller_chain *chain, long width)
{
	bool is_own = chain->own && (chain->own->file || !chain->nearest[0]);

	return name_of(is_own ? chain->own : chain->nearest[0], is_own, width);
}
