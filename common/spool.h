/* The layout of the spool: the directory on each node in which running jobs keep their rank files,
 * one file of statistics for each rank. Our SPANK plugin creates a job's directories when its first
 * profiled step starts. The reporter, the program `mpi-profile`, empties and removes them when the
 * job has ended.
 *
 *   SpoolDir/job.ID/          root's; its modification time is when the job began on this node, and
 *                             each profiled step holds a shared flock on it
 *   SpoolDir/job.ID/groups    root's; the job's supplementary groups as gid_t, so that its end
 *                             does not make every node ask the user directory for them
 *   SpoolDir/job.ID/leader    root's; the id of a heterogeneous job's first component, as uint32_t;
 *                             only the later components have this file
 *   SpoolDir/job.ID/steps     root's, and readable by all; a struct spool_event for each profiled
 *                             step that has run on this node, and for each task that has failed
 *   SpoolDir/job.ID/ranks/    the user's
 *       rank.*, init.*, prolog.*, excluded/  see rank_file.h
 *       pack.*                the merged rank files of MPI programs that have ended; see
 *                             reporter/pipeline/node/pack.h
 *       watcher               a lock file. Each step starts a watcher, a process that notes when
 *                             ranks end, and only the holder of this lock works
 *       wants-summary/        a marker: write our one-line summary into the job's accounting
 *                             record even if no MPI ran
 *       report                a symbolic link to the batch script's output, for the job option
 *                             `report`
 *       stall-notice, stall-cancel  only under `mpi-profile run`: see reporter/commands/stall.c
 *       user-was-told/        a marker: a task has told the user how to see the report
 *
 * The user can neither rename nor replace job.ID or ranks, so root may trust the owners of both and
 * the time of job.ID. Root trusts nothing inside ranks. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/error_text.h"

#define SPOOL_JOB_PREFIX "job."
#define SPOOL_JOB_FORMAT SPOOL_JOB_PREFIX "%u"
#define SPOOL_GROUPS_NAME "groups"
#define SPOOL_LEADER_NAME "leader"
#define SPOOL_STEPS_NAME "steps"
#define SPOOL_RANKS_NAME "ranks"
#define SPOOL_WATCHER_NAME "watcher"
#define SPOOL_REPORT_NAME "report"
#define SPOOL_STALL_NOTICE_NAME "stall-notice"
#define SPOOL_STALL_CANCEL_NAME "stall-cancel"
#define SPOOL_WANTS_SUMMARY_NAME "wants-summary"

/* The file of steps takes no more events once it has this size. */
#define SPOOL_STEPS_MAX_BYTES (1 << 20)

/* The step of an event that is about the batch script, or about another step without a number. */
#define SPOOL_STEP_UNNUMBERED UINT32_MAX

/* What only Slurm knows of a step on this node. */
struct spool_event {
	uint32_t step;
	/* If the pid is 0, the step has started. Otherwise that task of it has failed. */
	uint32_t pid, wait_status;
	/* What the job has of this node. The memory is all of the node's if Slurm sets no limit. */
	uint32_t cores;
	uint64_t memory_bytes;
};

/* Checks that PATH is a directory, not a link, that SLURMD_UID owns it, and that no other user can
 * replace its entries: it must be sticky, or writable only by its owner. Returns 0, or -1 with
 * ERROR set. */
static inline int spool_check_directory(const char *path, uid_t slurmd_uid,
					struct error_text *error)
{
	struct stat found;

	if (lstat(path, &found) < 0)
		return error_printf(error, "cannot examine %s: %m", path);
	if (!S_ISDIR(found.st_mode) || found.st_uid != slurmd_uid)
		return error_printf(error, "%s is not a directory owned by slurmd's user", path);
	if ((found.st_mode & (S_IWGRP | S_IWOTH)) && !(found.st_mode & S_ISVTX))
		return error_printf(error, "others may write to %s, and it is not sticky", path);
	return 0;
}

/* As root, removes JOB_DIR, which is SpoolDir/job.ID, provided that JOB_DIR/ranks exists and is
 * empty. Returns whether JOB_DIR was removed. */
static inline bool spool_remove_job(const char *job_dir)
{
	char path[PATH_MAX + 64];

	snprintf(path, sizeof(path), "%s/" SPOOL_RANKS_NAME, job_dir);
	if (rmdir(path) < 0)
		return false;
	snprintf(path, sizeof(path), "%s/" SPOOL_GROUPS_NAME, job_dir);
	unlink(path);
	snprintf(path, sizeof(path), "%s/" SPOOL_LEADER_NAME, job_dir);
	unlink(path);
	snprintf(path, sizeof(path), "%s/" SPOOL_STEPS_NAME, job_dir);
	unlink(path);
	return rmdir(job_dir) == 0;
}
