/* Ranks that talk much, and that another order would have put on one node. */
#include <math.h>

#include "reporter/analysis/findings/analysis.h"
#include "reporter/analysis/nodes.h"

enum {
	UNPLACED = -1,
	/* Where only the nodes' matrix is known: a pattern of neighbours, on nodes with room. */
	FEW_PARTNERS = 32,
	ROOMY_NODE_RANKS = 8,
};

/* All the ranks of the run were seen, so a rank's number is its index. */
struct layout {
	const struct run *run;
	const GArray *nodes;
	int node_of[MAX_RANKS_WITH_STATS];
};

static double bytes_between_nodes(const struct layout *layout)
{
	const struct matrix *matrix = &layout->run->matrix;
	double bytes = 0;

	for (unsigned i = 0; i < matrix->links->len; i++) {
		const struct link *link = matrix_link(matrix, i);

		if (layout->node_of[link->from] != layout->node_of[link->to])
			bytes += (double)link->flow.bytes;
	}
	return bytes;
}

static double place_in_blocks(struct layout *layout)
{
	uint32_t rank = 0;

	for (unsigned node = 0; node < layout->nodes->len; node++)
		for (uint32_t left = nodes_at(layout->nodes, node)->ranks; left > 0; left--)
			layout->node_of[rank++] = (int)node;
	return bytes_between_nodes(layout);
}

/* Fills one node after another with the rank that talks most to those which are already there. */
static double place_by_traffic(struct layout *layout)
{
	const struct matrix *matrix = &layout->run->matrix;
	size_t size = layout->run->size;
	double *between = g_new0(double, (size * size));

	for (unsigned i = 0; i < matrix->links->len; i++) {
		const struct link *link = matrix_link(matrix, i);

		between[link->from * size + link->to] += (double)link->flow.bytes;
		between[link->to * size + link->from] += (double)link->flow.bytes;
	}
	for (size_t rank = 0; rank < size; rank++)
		layout->node_of[rank] = UNPLACED;
	for (unsigned node = 0; node < layout->nodes->len; node++) {
		double pull[MAX_RANKS_WITH_STATS] = {0};

		for (uint32_t left = nodes_at(layout->nodes, node)->ranks; left > 0; left--) {
			size_t next = 0;

			for (size_t rank = 1; rank < size; rank++)
				if (layout->node_of[rank] == UNPLACED &&
				    (layout->node_of[next] != UNPLACED || pull[rank] > pull[next]))
					next = rank;
			layout->node_of[next] = (int)node;
			for (size_t rank = 0; rank < size; rank++)
				pull[rank] += between[next * size + rank];
		}
	}
	g_free(between);
	return bytes_between_nodes(layout);
}

static bool has_neighbours_apart(const struct run *run, const GArray *nodes, double off_node_share)
{
	double partners = 0;

	for (unsigned i = 0; i < run->ranks->len; i++)
		partners += (double)run_rank(run, i)->partners / run->ranks->len;
	return off_node_share > 0.95 && partners <= FEW_PARTNERS &&
	       run->size / nodes->len >= ROOMY_NODE_RANKS;
}

static void report(struct analysis *analysis, double lost_s, double share, const char *alternative,
		   bool blocks_help)
{
	const struct call_site *site = workload_costliest(analysis, CALL_POINT_TO_POINT)->site;

	finding_name_site(add_finding(analysis, "placement", lost_s,
				      phrase(analysis,
					     "%s of the bytes sent leave their node%s. Messages "
					     "take longest in %s.",
					     phrase_of_share(analysis, share), alternative,
					     phrase_of_call(analysis, site->name, &site->location)),
				      blocks_help ? "Keep consecutive ranks together: srun "
						    "--distribution=block, or mpirun --map-by core."
						  : "Put ranks that talk on one node: try another "
						    "--distribution of srun, or another grid of "
						    "processes. `show --html` has the matrix."),
			  site);
}

void find_placement(struct analysis *analysis)
{
	const struct run *run = analysis->run;
	g_autoptr(GArray) nodes = nodes_of(run->ranks);
	struct layout layout = {.run = run, .nodes = nodes};
	double messages_s = workload_transfer_s(analysis, CALL_POINT_TO_POINT);
	struct traffic traffic;
	double unlisted, in_blocks, by_traffic, best;

	if (!run->matrix.links || run->ranks->len < run->size ||
	    !loss_is_notable(analysis, messages_s))
		return;
	traffic = matrix_traffic(run);
	if (!(traffic.off_node_share >= 0.25))
		return;
	if (matrix_is_by_node(run)) {
		if (has_neighbours_apart(run, nodes, traffic.off_node_share))
			report(analysis, messages_s / 2, traffic.off_node_share,
			       ", though a rank has few partners", false);
		return;
	}
	unlisted = (double)run->matrix.unlisted[LOCALITY_ON_NODE].bytes +
		   (double)run->matrix.unlisted[LOCALITY_OFF_NODE].bytes;
	in_blocks = (unlisted + place_in_blocks(&layout)) / (double)traffic.all.bytes;
	by_traffic = (unlisted + place_by_traffic(&layout)) / (double)traffic.all.bytes;
	best = in_blocks <= by_traffic + 0.05 ? in_blocks : by_traffic;
	messages_s *= 1 - best / traffic.off_node_share;
	if (best <= 0.6 * traffic.off_node_share && loss_is_notable(analysis, messages_s))
		report(analysis, messages_s, traffic.off_node_share,
		       phrase(analysis, "; with the ranks in another order, %s would",
			      phrase_of_share(analysis, best)),
		       best == in_blocks);
}
