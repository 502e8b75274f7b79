/* What our SPANK plugin does in each of Slurm's processes. plugin.c receives SPANK's callbacks and
 * calls these handlers. A handler's prefix names its source file. No handler reports a failure to
 * Slurm, because that would fail the job or drain the node.
 *
 * ARGC and ARGV are the plugin's arguments in plugstack.conf, which override the config file.
 *
 * A profiled task preloads the interposer, our library that wraps the MPI calls, and keeps its
 * statistics in a memory-mapped file, its rank file. The rank files lie in the spool, a directory
 * on each node (common/spool.h). When the job has ended, the reporter (the program `mpi-profile`)
 * turns them into the job's profile. */
#pragma once

#include <slurm/spank.h>

/* Removes the interposer from LD_PRELOAD in srun, sbatch or salloc. These commands inherit the
 * entry when a profiled task starts them, and would pass it on to the new step or job. The entry
 * stays under `mpi-profile run` across hosts, where it is meant to be passed on. */
void client_clean_environment(void);

/* In sbatch or salloc, attaches the user's profiling options to the job. It runs once for each
 * component of a heterogeneous job. srun needs no such handler: Slurm itself forwards srun's
 * options. */
void allocator_submit(spank_t spank);

/* As salloc exits, tells the user how to see the profile, if salloc's options asked for one. Does
 * nothing in sbatch. */
void allocator_exit(void);

/* In srun, sbatch or salloc, takes on the job option `report`, unless the option is inherited from
 * a command that has done so. */
void report_claim(void);

/* In srun, notes the step that it is about to launch. */
void report_note_step(spank_t spank);

/* If this process has taken on the option `report`, prints the report of JOB_ID on standard output,
 * by running `mpi-profile show`. */
void report_print(const char *job_id);

/* Does the same as srun exits, for its job if it has made the allocation, and else for its step. */
void report_print_for_srun(void);

/* In slurmstepd, as root, before any task starts: decides whether the step is profiled. If so, this
 * creates the job's directory in the spool, locks it, and starts the watcher, the process that
 * notes when ranks end. If the config or the spool is faulty, the reason is logged and the step
 * runs unprofiled. */
void step_prepare(spank_t spank, int argc, char *argv[]);

/* In each task, as the user, just before exec: sets LD_PRELOAD and the interposer's variables, or
 * clears them if the task is not profiled. One task of a job that asked for a profile also tells
 * the user how to see it, or why there will be none. A step under `mpi-profile run` across hosts is
 * left as it is. */
void step_start_task(spank_t spank);

/* In slurmstepd, as root, when a task has ended: notes how, if the step is profiled and the task
 * has failed. */
void step_end_task(spank_t spank);

/* In slurmstepd, as root, when the step's tasks have ended: stops the watcher, which may take a few
 * seconds, and releases the step's lock on the spool. Does nothing if the step was not profiled. */
void step_exit(void);

/* In the job's epilog, as root: starts the reporter if the job has left anything in the spool.
 * Returns within a few seconds, whether or not the reporter is done. */
void epilog_run(spank_t spank, int argc, char *argv[]);

/* Does the work of epilog_run() if this is the job's extern step and PrologFlags has RunInJob, and
 * nothing otherwise. With that flag, Slurm runs the epilog scripts from the extern step and calls
 * no plugin's job_epilog. The extern step ends last. Call this as root at the end of every step. */
void epilog_run_in_extern_step(spank_t spank, int argc, char *argv[]);
