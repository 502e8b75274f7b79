/* What passes between a live view and its task on each node, as lines.
 *
 *   to all tasks   ROUND all|unpacked
 *   from a task    TASK ROUND TEXT      a piece of the answer
 *                  TASK ROUND           its end; with no piece before, there is no spool
 *
 * An answer is a word that names the spool, which several slurmd on one host may share, and then a
 * space and the node's part, as JSON.
 *
 * srun keeps a line whole only if it is short. */
#pragma once

#include <stdio.h>

#define SNAPSHOT_ALL "all"
#define SNAPSHOT_UNPACKED "unpacked"

/* Answers each line of QUESTIONS, as task TASK, from the rank files in DIRECTORY. */
void snapshot_serve(const char *directory, const char *task, FILE *requests, FILE *answers);
