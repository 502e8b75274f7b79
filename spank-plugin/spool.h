/* Our SPANK plugin's operations on a job's directory in the spool. The spool is the directory on
 * each node in which running jobs keep their rank files, one file of statistics for each rank;
 * common/spool.h describes its layout. The reporter, the program `mpi-profile`, collects the files
 * when the job has ended.
 *
 * JOB_DIR is always SpoolDir/job.ID, which root owns. RANKS_DIR is always JOB_DIR/ranks, which the
 * job's user owns. The functions without a result ignore failures. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/spool.h"

/* As root, creates SPOOL_DIR, the job's directory in it, and the user's directory in that, where
 * they are missing. The user's directory is given to UID and GID, and its path is written to
 * RANKS_DIR. Several steps may call this at once. Returns 0, or -1 with ERROR set, also if a
 * directory exists with the wrong owner or an unsafe mode. */
int spool_prepare(char ranks_dir[PATH_MAX], const char *spool_dir, uint32_t job_id, uid_t uid,
		  gid_t gid, struct error_text *error);

/* As root, takes a shared flock on the job's directory, without waiting. The lock tells
 * `mpi-profile flush` that the job has a step running here. Returns a descriptor that holds the
 * lock until the caller closes it, or -1 if the directory cannot be opened. If only flock() fails,
 * the descriptor is returned without the lock. */
int spool_lock_job(const char *ranks_dir);

/* As root, saves the job's supplementary groups for the reporter, unless an earlier step has saved
 * them. */
void spool_save_groups(const char *ranks_dir, const gid_t groups[], size_t count);

/* As root, saves the id of a heterogeneous job's first component, unless an earlier step has saved
 * it. */
void spool_save_leader(const char *ranks_dir, uint32_t leader_id);

/* As root, adds EVENT to the job's file of steps. Several steps may call this at once. */
void spool_add_event(const char *ranks_dir, const struct spool_event *event);

/* As root, returns the id that spool_save_leader() has saved, or JOB_ID if there is none. */
uint32_t spool_read_leader(const char *job_dir, uint32_t job_id);

/* As root, returns false if RANKS_DIR certainly has neither a rank file nor the marker of a rank
 * that is starting MPI. Returns true if it has one, cannot be read, or has many other files. The
 * user controls that directory, so this reads only a few names and opens no file. */
bool spool_may_have_ranks(const char *ranks_dir);

/* As root, once the job has ended, removes JOB_DIR if the job has left nothing there but the lock
 * file of the watcher, the process that notes when ranks end. That is the usual case when all jobs
 * are profiled by default. Returns whether the directory was removed. */
bool spool_remove_if_unused(const char *job_dir);

/* As the user, leaves a marker that makes the reporter write its one-line summary into the job's
 * accounting record even if no MPI program runs. */
void spool_ask_for_summary(const char *ranks_dir);

/* As the user, in the batch step's task, leaves a link to our standard output, to which the
 * reporter is to append the job's report. */
void spool_ask_for_report(const char *ranks_dir);

/* As the user, leaves a marker that a program in ExcludePrograms has run, so that the job is not
 * reported as having used no MPI. */
void spool_mark_excluded(const char *ranks_dir);

/* As the user, claims the right to print the job's one notice about profiling. Returns false only
 * if another task of the job has already claimed that right on this node; any other failure gives
 * true. */
bool spool_claim_notice(const char *ranks_dir);
