#include "interposer/recording/callers.h"

#include "interposer/rank_file/clock.h"
#include "interposer/recording/unwind.h"
#include "interposer/util/system.h"

enum {
	MAX_FRAMES = 40,
	/* The time between samples starts at this, and grows with the rank's age. */
	MIN_PERIOD_NS = 1000000,
	PERIODS_PER_AGE = 2048,
	/* The first samples must learn the modules, and are always taken. The others may take this
	 * part of the rank's age. */
	FIRST_SAMPLES = 48,
	PARTS_OF_AGE = 2000,
	MAX_SAMPLING_RANKS = 128, /* in a larger run, only about this many ranks take samples */
	INDEX_BITS = 10,
};

_Static_assert(RANK_MAX_CALLER_NODES < 1 << INDEX_BITS, "the index has an empty slot");

static struct rank_callers *tree;
static uint16_t node_index[1 << INDEX_BITS]; /* a hash table of the nodes' indexes plus 1 */
static uint64_t min_period_ticks, spent_ticks;
static uint64_t sample_count;
static uint64_t due_ticks = UINT64_MAX;

/* An odd stride does not keep to one position within the nodes. */
void callers_start(void)
{
	min_period_ticks = clock_ticks_of(MIN_PERIOD_NS, arena->before_init) | 1;
	if (arena->rank % (arena->size / MAX_SAMPLING_RANKS | 1) == 0)
		due_ticks = 0;
}

static bool has_tree(void)
{
	if (!tree)
		tree = arena_add(RANK_RECORD_CALLERS, sizeof(*tree));
	return tree != NULL;
}

/* Returns the index plus 1 of the node that is like WANTED, which is added if it is new, or 0 if
 * there is no room. The value of a leaf does not count. */
static uint16_t node_like(struct rank_caller_node wanted, bool is_leaf)
{
	size_t slot = hash_slot(wanted.value << 32 ^ (uint64_t)wanted.line << 16 ^ wanted.parent,
				INDEX_BITS);

	for (; node_index[slot]; slot = (slot + 1) % (1 << INDEX_BITS)) {
		const struct rank_caller_node *node = &tree->nodes[node_index[slot] - 1];

		if (node->parent == wanted.parent && node->line == wanted.line &&
		    (is_leaf || node->value == wanted.value))
			return node_index[slot];
	}
	if (tree->count == RANK_MAX_CALLER_NODES)
		return 0;
	tree->nodes[tree->count] = wanted;
	store_shared(tree->count, tree->count + 1);
	return node_index[slot] = (uint16_t)tree->count;
}

static void take_sample(const struct ended_call *call, uint64_t weight_ticks)
{
	struct rank_frame frames[MAX_FRAMES];
	uint16_t node = 0;
	PRESERVE_STATE;

	for (unsigned i = unwind_callers(frames, MAX_FRAMES); i-- > 0;) {
		node = node_like(
			(struct rank_caller_node){node,
						  (uint16_t)(frames[i].module / RANK_LINE_BYTES),
						  .value = frames[i].offset},
			false);
		if (!node)
			return;
	}
	node = node_like((struct rank_caller_node){node, .line = site_times_line(call->stats)},
			 true);
	if (node) {
		tree->nodes[node - 1].sample_count++;
		tree->nodes[node - 1].value += weight_ticks;
	}
}

/* The records of modules and scripts must leave room for the call sites. */
static bool may_sample(uint64_t age_ticks)
{
	return spent_ticks <= age_ticks / PARTS_OF_AGE &&
	       arena->used_bytes < RANK_FILE_BYTES / 4 * 3 && has_tree();
}

/* The times of the samples are multiples of the period, and so do not keep step with the program.
 */
uint64_t callers_add_call(const struct ended_call *call)
{
	uint64_t end_ticks = call->start_ticks + call->ticks;
	uint64_t age_ticks = end_ticks - arena->start.ticks;
	uint64_t period_ticks = min_period_ticks;

	if (end_ticks < due_ticks)
		return due_ticks;
	while (period_ticks < age_ticks / PERIODS_PER_AGE)
		period_ticks *= 2;
	if (end_ticks % period_ticks <= call->ticks && may_sample(age_ticks)) {
		take_sample(call, call->ticks > period_ticks ? call->ticks : period_ticks);
		spent_ticks += ++sample_count > FIRST_SAMPLES ? clock_ticks() - end_ticks : 0;
	}
	return due_ticks = end_ticks - end_ticks % period_ticks + period_ticks;
}

void callers_clear(void)
{
	for (uint32_t i = 0; tree && i < tree->count; i++) {
		const struct rank_record *record =
			arena_at((size_t)tree->nodes[i].line * RANK_LINE_BYTES);

		if (tree->nodes[i].line && record->kind == RANK_RECORD_SITE)
			tree->nodes[i].value = tree->nodes[i].sample_count = 0;
	}
}
