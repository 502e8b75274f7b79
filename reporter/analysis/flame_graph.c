#include "reporter/analysis/flame_graph.h"

#include "reporter/model/hot_spots.h"
#include "reporter/util/pairs.h"

/* A flame graph while it is being built. */
struct graph {
	GArray *boxes;
	GHashTable *index_by_key; /* from a box's parent and name to its index */
};

/* Returns the index of the child of PARENT that is called NAME, and adds that box if it is new. */
static uint32_t child_box(struct graph *graph, uint32_t parent, const char *name, bool is_mpi)
{
	uint32_t index = pair_table_number(graph->index_by_key, parent, g_quark_from_string(name),
					   graph->boxes->len);
	struct flame_box box = {parent, flame_box_at(graph->boxes, parent)->depth + 1, name,
				.is_in_mpi =
					is_mpi || flame_box_at(graph->boxes, parent)->is_in_mpi};

	if (index == graph->boxes->len)
		g_array_append_val(graph->boxes, box);
	return index;
}

/* Returns the box for LOCATION below PARENT. Code without symbols is named after its module, and
 * consecutive frames of such code share one box. */
static uint32_t descend_to_location(struct graph *graph, uint32_t parent,
				    const struct location *location)
{
	g_autofree char *label = NULL;

	if (location->caller)
		return child_box(graph, parent, hot_spots_plain_name(location->caller), false);
	label = g_strdup_printf("(%s)",
				location->module ? basename(location->module) : "unknown code");
	if (strcmp(flame_box_at(graph->boxes, parent)->name, label) == 0)
		return parent;
	return child_box(graph, parent, g_intern_string(label), false);
}

/* Returns the box for FRAME below BOX. Each function that was inlined at its address gets a box. */
static uint32_t descend_to_frame(struct graph *graph, uint32_t box, const struct frame *frame)
{
	if (frame->name)
		return child_box(graph, box, frame->name,
				 frame_is_mpi(frame) || strcmp(frame->name, FRAME_PROFILER) == 0);
	if (!frame->locations)
		return descend_to_location(graph, box, &(struct location){0});
	for (unsigned i = frame->locations->len; i-- > 0;)
		box = descend_to_location(graph, box, stack_frame(frame->locations, i));
	return box;
}

GArray *flame_graph_of(const struct run *run)
{
	const struct stacks *stacks = run->stacks;
	uint32_t *box_of_branch = g_new(uint32_t, stacks->branches->len);
	g_autoptr(GHashTable) table = pair_table_new();
	struct graph graph = {array_new(struct flame_box), table};

	g_array_append_vals(graph.boxes, &(struct flame_box){.name = basename(run->program)}, 1);
	box_of_branch[0] = 0;
	for (unsigned i = 1; i < stacks->branches->len; i++) {
		const struct branch *branch = stacks_branch(stacks, i);

		box_of_branch[i] = descend_to_frame(&graph, box_of_branch[branch->parent],
						    frames_at(&run->frames, branch->frame));
		flame_box_at(graph.boxes, box_of_branch[i])->own_s += branch->seconds;
	}
	g_free(box_of_branch);
	/* Children come after their parents, so a pass backwards adds up the totals. */
	for (unsigned i = graph.boxes->len; i-- > 0;) {
		struct flame_box *box = flame_box_at(graph.boxes, i);

		box->total_s += box->own_s;
		flame_box_at(graph.boxes, box->parent)->total_s += i ? box->total_s : 0;
	}
	return graph.boxes;
}
