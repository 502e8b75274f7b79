/* Detects a Slurm TaskProlog that keeps the interposer (this preloaded library) out of a task.
 *
 * Slurm runs the TaskProlog after our SPANK plugin, so an LD_PRELOAD that the TaskProlog exports
 * replaces ours. The job would then pass for one without MPI. But the TaskProlog itself still loads
 * the interposer. There, the interposer leaves a marker file in the directory where the job's ranks
 * keep their statistics. If the task's program loads the interposer too, the marker is removed
 * again. */
#pragma once

/* Creates the marker if this process is a TaskProlog, and removes it if this process is the task.
 * It is called at the start of every process, and does nothing in a process that is neither. A
 * failure is silent. */
void task_prolog_note_start(void);
