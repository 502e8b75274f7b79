#include "reporter/analysis/flames.h"

#include "reporter/model/hot_spots.h"
#include "reporter/util/pairs.h"

struct fire {
	GArray *flames;
	GHashTable *flame_by_key;
};

static uint32_t flame_above(struct fire *fire, uint32_t parent, const char *name, bool is_mpi)
{
	uint32_t index = pair_number(fire->flame_by_key, parent, g_quark_from_string(name),
				     fire->flames->len);
	struct flame flame = {parent, flames_at(fire->flames, parent)->depth + 1, name,
			      .is_in_mpi = is_mpi || flames_at(fire->flames, parent)->is_in_mpi};

	if (index == fire->flames->len)
		g_array_append_val(fire->flames, flame);
	return index;
}

/* Frames without symbols go by their module, and those that follow each other are one. */
static uint32_t climb_location(struct fire *fire, uint32_t parent, const struct location *location)
{
	g_autofree char *label = NULL;

	if (location->caller)
		return flame_above(fire, parent, hot_spots_plain_name(location->caller), false);
	label = g_strdup_printf("(%s)",
				location->module ? basename(location->module) : "unknown code");
	if (strcmp(flames_at(fire->flames, parent)->name, label) == 0)
		return parent;
	return flame_above(fire, parent, g_intern_string(label), false);
}

static uint32_t climb(struct fire *fire, uint32_t flame, const struct frame *frame)
{
	if (frame->name)
		return flame_above(fire, flame, frame->name, frame_is_mpi(frame));
	if (!frame->locations)
		return climb_location(fire, flame, &(struct location){0});
	for (unsigned i = frame->locations->len; i-- > 0;)
		flame = climb_location(fire, flame, stack_frame(frame->locations, i));
	return flame;
}

GArray *flames_of(const struct run *run)
{
	const struct stacks *stacks = run->stacks;
	uint32_t *flame_of_branch = g_new(uint32_t, stacks->branches->len);
	g_autoptr(GHashTable) table = pair_table_new();
	struct fire fire = {g_array_new(false, false, sizeof(struct flame)), table};

	g_array_append_vals(fire.flames, &(struct flame){.name = basename(run->program)}, 1);
	flame_of_branch[0] = 0;
	for (unsigned i = 1; i < stacks->branches->len; i++) {
		const struct branch *branch = stacks_branch(stacks, i);

		flame_of_branch[i] = climb(&fire, flame_of_branch[branch->parent],
					   frames_at(&run->frames, branch->frame));
		flames_at(fire.flames, flame_of_branch[i])->own_s += branch->seconds;
	}
	g_free(flame_of_branch);
	for (unsigned i = fire.flames->len; i-- > 0;) {
		struct flame *flame = flames_at(fire.flames, i);

		flame->total_s += flame->own_s;
		flames_at(fire.flames, flame->parent)->total_s += i ? flame->total_s : 0;
	}
	return fire.flames;
}
