/* Notices when a job is suspended, and writes those periods into its rank files, the files in which
 * the ranks keep their statistics. The periods are later left out of the ranks' times.
 *
 * Slurm stops the tasks with a signal, or freezes their cgroup, and tells no plugin. So the
 * watcher, a process beside the ranks (watch.h), polls the ranks' state in /proc and in the cgroup
 * freezer. A job counts as suspended while all its living ranks on the node are stopped or frozen.
 * One stopped rank among running ones does not count, since the others really do wait for it. */
#pragma once

#include "reporter/pipeline/node/living_ranks.h"

/* Returns whether all the LIVING ranks are stopped or frozen at this moment. */
bool suspension_is_in_force(struct living_ranks *living);

/* Polls the LIVING ranks, and records a suspension in their files. Returns whether the job is
 * suspended. */
bool suspension_poll(struct living_ranks *living);
