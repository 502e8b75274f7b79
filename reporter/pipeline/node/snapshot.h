/* Serves a view of a running job on one node. `mpi-profile top` and `show` start one task on each
 * of the job's nodes (pipeline/job/live.h), and ask the tasks for the present state of their nodes'
 * rank files, the files in which the ranks keep their statistics. The protocol consists of lines,
 * which pass through srun. ROUND numbers the requests.
 *
 *   to all tasks   ROUND all|unpacked   a request
 *   from a task    TASK ROUND TEXT      a piece of the answer; srun keeps only short lines whole
 *                  TASK ROUND           the end of the answer
 *
 * An answer is its pieces joined together. It consists of a word that identifies the directory of
 * rank files, a space, and the node's profile as JSON. Several slurmd on one host may share that
 * directory, and the word lets the receiver count it once. The answer has no pieces if the
 * directory is missing or cannot be read. */
#pragma once

#include <stdio.h>

/* The two kinds of request. "unpacked" is the cheap one: it leaves out per-rank statistics, stack
 * samples and traces, and also the ended runs (MPI_COMM_WORLDs) whose rank files have been
 * compressed into packs (pack.h). */
#define SNAPSHOT_ALL "all"
#define SNAPSHOT_UNPACKED "unpacked"

/* Reads the stream REQUESTS to its end, and answers each request on ANSWERS from the rank files in
 * DIRECTORY. TASK is this task's number (SLURM_PROCID). */
void snapshot_serve(const char *directory, const char *task, FILE *requests, FILE *answers);
