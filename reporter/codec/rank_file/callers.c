#include "reporter/codec/rank_file/callers.h"

#include "reporter/model/callers.h"

/* A rank's callers of a call site are kept only if the site has this share of the rank's time. */
#define MIN_SHARE_FOR_CALLERS 0.002
#define MAX_CALLER_FRAMES 64

/* Returns the stack from the parent of the node INDEX outwards, or NULL if it is empty or damaged.
 */
static GArray *stack_above(const struct rank_records *records,
			   const struct rank_caller_node nodes[], uint32_t index)
{
	g_autoptr(GArray) stack = stack_new();

	while (nodes[index].parent && stack->len < MAX_CALLER_FRAMES) {
		struct location location;

		if (nodes[index].parent > index)
			return NULL;
		index = nodes[index].parent - 1U;
		if (!rank_frame_read(
			    records,
			    (struct rank_frame){nodes[index].line * (uint32_t)RANK_LINE_BYTES,
						nodes[index].value},
			    &location))
			return NULL;
		g_array_append_val(stack, location);
	}
	return stack->len ? g_steal_pointer(&stack) : NULL;
}

void rank_callers_read(const struct rank_records *records, const struct rank_callers *callers,
		       const GPtrArray *sites_by_line, double tick_s, double elapsed_s)
{
	for (uint32_t i = 0; i < MIN(callers->count, RANK_MAX_CALLER_NODES); i++) {
		const struct rank_caller_node *node = &callers->nodes[i];
		struct call_site *site =
			node->line < sites_by_line->len ? sites_by_line->pdata[node->line] : NULL;
		double sampled_s = (double)node->value * tick_s;
		GArray *stack;

		if (!site || !node->value)
			continue;
		site->sampled_s += sampled_s;
		site->sample_count += node->sample_count;
		if (site->stats.seconds >= MIN_SHARE_FOR_CALLERS * elapsed_s &&
		    (stack = stack_above(records, callers->nodes, i)))
			callers_add(site, stack, sampled_s);
	}
}
