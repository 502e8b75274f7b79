/* Job records in slurmdbd, through libslurm. Each call is bounded in time. */
#pragma once

#include "common/config.h"
#include "reporter/model/attempts.h"

/* The latest records that have the raw id JOB_ID and belong to UID, oldest first, as an array of
 * struct job_record. FIELD is the one that is examined for another tool's comment. */
GArray *accounting_read(const char *cluster, uint32_t job_id, uint32_t uid, enum config_field field,
			GError **error);

/* Sets FIELD of exactly that RECORD, which has ended, to LINE, which summary_is_valid(). */
bool accounting_write(const char *cluster, uint32_t job_id, const struct job_record *record,
		      enum config_field field, const char *line, GError **error);
