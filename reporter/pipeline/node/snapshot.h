/* Serves a view of a running job on one node. `mpi-profile top` and `show` start one task on each
 * of the job's nodes (pipeline/job/live.h), and ask the tasks for the present state of their rank
 * files. The protocol consists of lines, which pass through srun. ROUND numbers the requests.
 *
 *   to all tasks   ROUND all|unpacked   a request
 *   from a task    TASK ROUND TEXT      a piece of the answer; srun keeps only short lines whole
 *                  TASK ROUND           the end of the answer
 *
 * An answer is a word that identifies the directory of rank files, which several slurmd on one host
 * may share, then a space, and then the node's profile as JSON. It is empty if the node has no such
 * directory. */
#pragma once

#include <stdio.h>

/* The two kinds of request. "unpacked" is the cheap one: it leaves out the ended runs that have
 * been packed (pack.h), per-rank statistics, stack samples and traces. */
#define SNAPSHOT_ALL "all"
#define SNAPSHOT_UNPACKED "unpacked"

/* Reads REQUESTS until they end, and answers each on ANSWERS from the rank files in DIRECTORY. TASK
 * is this task's number. */
void snapshot_serve(const char *directory, const char *task, FILE *requests, FILE *answers);
