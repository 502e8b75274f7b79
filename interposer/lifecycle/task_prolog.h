/* Detects a Slurm TaskProlog that keeps the interposer out of a task.
 *
 * Slurm runs the TaskProlog after our plugin, so an LD_PRELOAD that it exports replaces ours. The
 * job would then pass for one without MPI. But the TaskProlog itself still loads the interposer. So
 * it leaves a marker file in the spool, the directory of the job's rank files, and the task's
 * program removes the marker if it loads the interposer too. */
#pragma once

/* Creates the marker if this process is a TaskProlog, and removes it if this process is the task.
 * It is called at the start of every process, and does nothing in any other. */
void task_prolog_note_start(void);
