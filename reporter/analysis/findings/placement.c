/* The rule for the kind placement: ranks that exchange many bytes are on different nodes, and
 * another order of the ranks would have put them on one. Two other orders are tried, each with as
 * many ranks on every node as the run had. */
#include "reporter/analysis/findings/analysis.h"
#include "reporter/analysis/nodes.h"

#define UNPLACED (-1)

/* A trial placement. All the ranks of the run were seen, so a rank's number is its index. */
struct layout {
	const struct run *run;
	const GArray *nodes;
	int node_of[MAX_RANKS_WITH_STATS];
};

static double bytes_between_nodes(const struct layout *layout)
{
	const struct matrix *matrix = &layout->run->matrix;
	double bytes = 0;

	array_for_each(const struct link, link, matrix->links)
		if (layout->node_of[link->from] != layout->node_of[link->to])
			bytes += (double)link->flow.bytes;
	return bytes;
}

/* Gives each node consecutive ranks, and returns the bytes that would then leave their node. */
static double place_in_blocks(struct layout *layout)
{
	uint32_t rank = 0;

	for (unsigned node = 0; node < layout->nodes->len; node++)
		for (uint32_t left = nodes_at(layout->nodes, node)->ranks; left > 0; left--)
			layout->node_of[rank++] = (int)node;
	return bytes_between_nodes(layout);
}

/* Partitions the ranks by greedy graph growing: one node after another is filled with the rank that
 * exchanges most bytes with those already on it. Returns the bytes that would leave their node. */
static double place_by_traffic(struct layout *layout)
{
	const struct matrix *matrix = &layout->run->matrix;
	size_t size = layout->run->size;
	double *pair_bytes = g_new0(double, (size * size));

	array_for_each(const struct link, link, matrix->links) {
		pair_bytes[link->from * size + link->to] += (double)link->flow.bytes;
		pair_bytes[link->to * size + link->from] += (double)link->flow.bytes;
	}
	for (size_t rank = 0; rank < size; rank++)
		layout->node_of[rank] = UNPLACED;
	for (unsigned node = 0; node < layout->nodes->len; node++) {
		double bytes_with_node[MAX_RANKS_WITH_STATS] = {0};

		for (uint32_t left = nodes_at(layout->nodes, node)->ranks; left > 0; left--) {
			size_t next = 0;

			for (size_t rank = 1; rank < size; rank++)
				if (layout->node_of[rank] == UNPLACED &&
				    (layout->node_of[next] != UNPLACED ||
				     bytes_with_node[rank] > bytes_with_node[next]))
					next = rank;
			layout->node_of[next] = (int)node;
			for (size_t rank = 0; rank < size; rank++)
				bytes_with_node[rank] += pair_bytes[next * size + rank];
		}
	}
	g_free(pair_bytes);
	return bytes_between_nodes(layout);
}

/* Returns whether nearly all bytes leave their node, though the ranks have few partners each and
 * the nodes have room for them. */
static bool has_neighbours_apart(const struct run *run, const GArray *nodes, double off_node_share)
{
	double partners = 0;

	for (unsigned i = 0; i < run->ranks->len; i++)
		partners += (double)run_rank(run, i)->partners / run->ranks->len;
	return off_node_share > BY_NODE_MIN_OFF_NODE_SHARE && partners <= BY_NODE_MAX_PARTNERS &&
	       run->size / nodes->len >= BY_NODE_MIN_RANKS_PER_NODE;
}

static void report_placement(struct analysis *analysis, double lost_s, double share,
			     const char *alternative, bool blocks_help)
{
	const struct call_site *site =
		workload_costliest_site(analysis->workload, CALL_POINT_TO_POINT)->site;

	analysis->unclaimed.cost_s[CALL_POINT_TO_POINT] -= lost_s;
	add_finding(analysis, lost_s, site, NULL,
		    analysis_printf(analysis,
				    "%s of the bytes sent leave their node%s. Messages "
				    "take longest in %s.",
				    describe_share(analysis, share), alternative,
				    describe_site(analysis, site)),
		    blocks_help ? "Keep consecutive ranks together: srun "
				  "--distribution=block, or mpirun --map-by core."
				: "Put ranks that talk on one node: try another "
				  "--distribution of srun, or another grid of "
				  "processes. `show --html` has the matrix.");
}

void find_placement(struct analysis *analysis)
{
	const struct run *run = analysis->run;
	g_autoptr(GArray) nodes = nodes_of(run->ranks);
	struct layout layout = {.run = run, .nodes = nodes};
	double transfer_s = analysis->unclaimed.cost_s[CALL_POINT_TO_POINT];
	struct traffic traffic;
	double unlisted, in_blocks, by_traffic, best, lost_s;

	if (!run->matrix.links || run->ranks->len < run->size ||
	    !loss_is_notable(analysis, transfer_s))
		return;
	traffic = matrix_traffic(run);
	if (!(traffic.off_node_share >= PLACEMENT_MIN_OFF_NODE_SHARE))
		return;
	if (matrix_is_by_node(run)) {
		if (has_neighbours_apart(run, nodes, traffic.off_node_share))
			report_placement(analysis, BY_NODE_LOST_SHARE * transfer_s,
					 traffic.off_node_share, ", though a rank has few partners",
					 false);
		return;
	}
	/* The matrix does not say who exchanged the unlisted bytes, so they count as leaving their
	 * node in any order. The results are shares of all bytes. */
	unlisted = (double)run->matrix.unlisted[LOCALITY_ON_NODE].bytes +
		   (double)run->matrix.unlisted[LOCALITY_OFF_NODE].bytes;
	in_blocks = (unlisted + place_in_blocks(&layout)) / (double)traffic.all.bytes;
	by_traffic = (unlisted + place_by_traffic(&layout)) / (double)traffic.all.bytes;
	best = in_blocks <= by_traffic + PLACEMENT_BLOCKS_MARGIN ? in_blocks : by_traffic;
	lost_s = transfer_s * (1 - best / traffic.off_node_share);
	if (best <= PLACEMENT_MAX_REMAINING_SHARE * traffic.off_node_share &&
	    loss_is_notable(analysis, lost_s))
		report_placement(analysis, lost_s, traffic.off_node_share,
				 analysis_printf(analysis,
						 "; with the ranks in another order, %s would",
						 describe_share(analysis, best)),
				 best == in_blocks);
}
