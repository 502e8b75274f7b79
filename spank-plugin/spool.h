/* Making a job's part of the spool, as root: common/spool.h has the layout. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/message.h"

struct job_spool {
	char ranks_dir[PATH_MAX];
	bool is_new; /* no earlier step of the job was profiled on this node */
};

/* Safe to call from several steps at once. */
int spool_prepare(struct job_spool *spool, const char *spool_dir, uint32_t job_id, uid_t uid,
		  gid_t gid, struct message *error);
