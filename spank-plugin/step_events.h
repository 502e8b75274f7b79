/* Passes on to the reporter what only Slurm knows of a profiled step on this node, through the
 * job's file of steps in the spool (struct spool_event in common/spool.h). Both functions run as
 * root in slurmstepd, and ignore failures. RANKS_DIR is the job's directory of rank files. */
#pragma once

#include <slurm/spank.h>

/* Notes that the step is profiled, and how many cores and how much memory the job has here. */
void step_events_note_start(spank_t spank, const char *ranks_dir);

/* Notes the exit code or the signal of the task that has just ended, unless it has succeeded. */
void step_events_note_task_exit(spank_t spank, const char *ranks_dir);
