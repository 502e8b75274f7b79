/* What the plugin does in each of Slurm's processes. WORDS are those of the plugstack line. */
#pragma once

#include <slurm/spank.h>

/* srun, sbatch and salloc, which may have been started by a profiled task. */
void client_clean_environment(void);

/* sbatch and salloc. srun needs nothing but the options, which Slurm forwards. */
void allocator_submit(spank_t spank);
void allocator_exit(int word_count, char *words[]);

/* slurmstepd: once as root, and then in each task as the user, just before exec; and as root
 * again when the tasks have ended. */
void step_prepare(spank_t spank, int word_count, char *words[]);
void step_start_task(spank_t spank);
void step_exit(void);

/* The job's epilog, as root. Returns within a few seconds. */
void epilog_run(spank_t spank, int word_count, char *words[]);

/* With PrologFlags=RunInJob, Slurm runs the epilog scripts from the job's extern step, and calls no
 * plugin's job_epilog. That step ends last, so its end stands in. Call this at the end of any step.
 */
void epilog_run_in_extern_step(spank_t spank, int word_count, char *words[]);
