/* Slurm runs a TaskProlog after the plugin, and what that exports replaces our LD_PRELOAD. The job
 * would then pass for one without MPI. But the TaskProlog itself still loads the library. So it
 * leaves a marker in the spool, which the task's program removes if it loads the library too. */
#pragma once

/* Call at the start of each process. */
void task_prolog_note_start(void);
