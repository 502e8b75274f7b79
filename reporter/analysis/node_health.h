/* Gathers what the summaries of many jobs say of their nodes, for `mpi-profile nodes`. A job takes
 * some 50 bytes here, however many nodes it has had. node_evidence.h judges each node. */
#pragma once

#include "reporter/analysis/node_evidence.h"
#include "reporter/analysis/past_job.h"

typedef struct node_health node_health_t;

/* Returns a collection without jobs, which the caller frees with node_health_free(). */
struct node_health *node_health_new(void);
void node_health_free(struct node_health *health);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(node_health_t, node_health_free)

/* Adds JOB, and returns true. Returns false if its summary compares no nodes, or does not agree
 * with the nodes that Slurm gave it. */
bool node_health_add(struct node_health *health, const struct past_job *job);

/* Returns an array of struct node_verdict, which the caller unrefs, for the nodes of all the jobs:
 * the suspects first, the slowest of them first, and the rest by name. The names are interned. No
 * job may be added afterwards. */
GArray *node_health_judge(struct node_health *health);

/* Leaves only the suspects in VERDICTS, from node_health_judge(). */
void node_health_keep_suspects(GArray *verdicts);

/* Returns how many jobs node_health_add() has accepted. */
uint64_t node_health_job_count(const struct node_health *health);
