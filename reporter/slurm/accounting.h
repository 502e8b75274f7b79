/* Job records in slurmdbd, through libslurm. Each call is bounded in time. */
#pragma once

#include "common/config.h"
#include "reporter/store/store.h"

/* The records that have JOB's raw id and belong to its user, oldest first, as an array of struct
 * job_record. */
GArray *accounting_read(const struct stored_job *job, GError **error);

enum accounting_outcome {
	ACCOUNTING_FAILED,
	ACCOUNTING_WRITTEN,
	ACCOUNTING_IS_SAME,
	ACCOUNTING_IS_FOREIGN,
};

/* Sets FIELD of exactly that RECORD, which has ended, to LINE, which summary_is_valid(), unless it
 * holds another tool's comment. */
enum accounting_outcome accounting_write(const struct stored_job *job,
					 const struct job_record *record, enum config_field field,
					 const char *line, GError **error);

/* The moment that sacct takes TEXT for, such as "now-7days"; 0 if it is no time. */
bool accounting_parse_time(const char *text, int64_t *unix_s, GError **error);
