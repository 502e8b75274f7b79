#include "interposer/sampler/tree.h"

#include "interposer/loading/loader.h"
#include "interposer/sampler/mapped_modules.h"
#include "interposer/util/system.h"

enum {
	INDEX_BITS = 16,
	/* The remaining nodes are for samples without their callers, which need few. */
	NODES_FOR_STACKS = RANK_MAX_NODES / 4 * 3,
	NO_NODE = RANK_MAX_NODES,
};

_Static_assert(RANK_MAX_NODES < (1 << INDEX_BITS) / 3 * 2, "the index stays sparse");

static uint16_t *node_index;

/* A position in the tree, on the way from the root to a sample's innermost frame. */
struct cursor {
	struct rank_stacks *stacks;
	uint32_t limit; /* no node is added once the tree has this many */
	uint32_t node;	/* NO_NODE once there was no room */
};

bool tree_start(struct rank_stacks *stacks)
{
	node_index = pages_allocate(sizeof(*node_index) << INDEX_BITS);
	stacks->node_count = node_index != NULL;
	return node_index != NULL;
}

/* Moves CURSOR to its child with this module and offset, which is added if it is new. */
static void descend(struct cursor *cursor, uint32_t module, uint64_t offset)
{
	struct rank_stacks *stacks = cursor->stacks;
	uint32_t parent = cursor->node;
	size_t slot =
		hash_slot(offset ^ (uint64_t)parent << 40 ^ (uint64_t)module << 32, INDEX_BITS);

	for (; node_index[slot]; slot = (slot + 1) % (1 << INDEX_BITS)) {
		const struct rank_node *node = &stacks->nodes[node_index[slot]];

		cursor->node = node_index[slot];
		if (node->parent == parent && node->module == module && node->offset == offset)
			return;
	}
	cursor->node = parent != NO_NODE && stacks->node_count < cursor->limit ? stacks->node_count
									       : NO_NODE;
	if (cursor->node == NO_NODE)
		return;
	stacks->nodes[cursor->node] = (struct rank_node){parent, module, offset, 0};
	node_index[slot] = (uint16_t)cursor->node;
	store_shared(stacks->node_count, cursor->node + 1);
}

static void descend_to_address(struct cursor *cursor, word address)
{
	const struct mapped_module *module = mapped_modules_find(address - 1);

	if (module && module->index != RANK_NODE_UNKNOWN)
		descend(cursor, module->index, address - module->bias);
	else
		descend(cursor, RANK_NODE_UNKNOWN, 0);
}

/* Returns the node for the innermost LENGTH frames, or NO_NODE. In an MPI call, the MPI function
 * takes the place of our own frames. */
static uint32_t node_of(struct cursor cursor, const struct backtrace *frames, unsigned length,
			uint32_t in_call)
{
	unsigned inner = length;

	while (in_call && inner > 0 && !loader_is_ours((const void *)frames->addresses[inner - 1]))
		inner--;
	if (in_call && inner == 0)
		inner = length;
	if (!frames->is_whole || length < frames->length)
		descend(&cursor, RANK_NODE_CUT, 0);
	for (unsigned i = length; i-- > 0;) {
		if (in_call && i + 1 == inner)
			descend(&cursor, RANK_NODE_CALL, in_call);
		if (!in_call || i == 0 || !loader_is_ours((const void *)frames->addresses[i]))
			descend_to_address(&cursor, frames->addresses[i]);
	}
	return cursor.node;
}

void tree_add(struct rank_stacks *stacks, const struct capture *capture,
	      const struct backtrace *frames)
{
	uint32_t node = node_of((struct cursor){stacks, NODES_FOR_STACKS, 0}, frames,
				frames->length, capture->in_call);

	if (node == NO_NODE)
		node = node_of((struct cursor){stacks, RANK_MAX_NODES, 0}, frames, 1,
			       capture->in_call);
	if (node != NO_NODE)
		stacks->nodes[node].cpu_ns += capture->cpu_ns;
}

void tree_clear(struct rank_stacks *stacks)
{
	for (uint32_t i = 0; i < stacks->node_count; i++)
		stacks->nodes[i].cpu_ns = 0;
	stacks->cpu_ns = 0;
}
