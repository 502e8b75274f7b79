/* Weighs the evidence against one node, for `mpi-profile nodes`. docs/admin/nodes.md explains the
 * method. Each job that has compared the node with others is an "observation". Jobs of one user and
 * one program are a "source": they may all have the same uneven work, and the user may have forged
 * them, so that they count for little more than a few. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct observation {
	uint32_t start_unix_s; /* of the job */
	uint32_t source;       /* an index into the array of struct source */
	float chance;	       /* the share of the job's nodes that were slow in it */
	float slowdown;	       /* of this node, if it was one of those, and else 0 */
};

/* Both are numbers from 0 that stand for a name. Neither is higher than the source's own index. */
struct source {
	uint32_t user, program;
};

/* The verdict on a node. The members are doubles, for render/columns.h, and NAN if unknown. */
struct node_verdict {
	const char *name, *cluster; /* for the caller to set */
	double jobs;
	double is_suspect;   /* 1 or 0 */
	double since_unix_s; /* when the trouble of a suspect began */
	/* The rest is of the jobs since then, or of all jobs if the node is no suspect. */
	double recent_jobs;
	double slow_jobs, slow_by_chance; /* in how many it was slow, and a healthy node would be */
	double users, programs;		  /* that it was slow for */
	double last_slow_unix_s;
	double slowdown; /* of a suspect: how many times as long as the median node it has worked */
};

typedef struct evidence evidence_t;

/* Returns the state for judging nodes whose observations come from SOURCES, an array of struct
 * source that must outlive it. The more nodes are judged, the likelier it is that one looks bad by
 * chance, so that NODE_COUNT raises the bar. The caller frees the result with evidence_free(). */
struct evidence *evidence_new(const GArray *sources, unsigned node_count);
void evidence_free(struct evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(evidence_t, evidence_free)

/* Judges a node by its COUNT OBSERVATIONS, the latest first. */
struct node_verdict evidence_judge(struct evidence *evidence,
				   const struct observation observations[], size_t count);
