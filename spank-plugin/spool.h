/* A job's part of the spool: common/spool.h has the layout. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/message.h"

/* As root: makes the job's directories, and puts the path for rank files in RANKS_DIR. Safe to call
 * from several steps at once. */
int spool_prepare(char ranks_dir[PATH_MAX], const char *spool_dir, uint32_t job_id, uid_t uid,
		  gid_t gid, struct message *error);

/* As root: returns a descriptor that tells `flush`, while it is open, that the job has a step here.
 * -1 on failure. */
int spool_hold(const char *ranks_dir);

/* As root: keeps the job's supplementary groups, unless an earlier step has. */
void spool_note_groups(const char *ranks_dir, const gid_t groups[], size_t count);

/* As root: the same for the id of a heterogeneous job's first component. */
void spool_note_leader(const char *ranks_dir, uint32_t leader_id);

/* As root: that id, or else JOB_ID. */
uint32_t spool_read_leader(const char *job_dir, uint32_t job_id);

/* As root: false if no rank has a file in RANKS_DIR. It looks at a few names, and nothing else. */
bool spool_may_have_ranks(const char *ranks_dir);

/* As root, once the job has ended: removes JOB_DIR if the job has left nothing there, as most do
 * that a site profiles by default. Returns whether it is gone. */
bool spool_remove_if_unused(const char *job_dir);

/* As the user: has the job get a summary even if no MPI runs. */
void spool_ask_for_summary(const char *ranks_dir);

/* As the user: keeps the job from being taken for one without MPI. */
void spool_note_excluded(const char *ranks_dir);

/* As the user: true for the job's first caller on this node. */
bool spool_claim_first_word(const char *ranks_dir);
