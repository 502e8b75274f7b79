/* Reads and writes job records in slurmdbd, through libslurm. Each call runs in a child process,
 * with a time limit, since libslurm may block or exit. In a build without Slurm's headers, each
 * call fails.
 *
 * A job's summary is the one line about its use of MPI that we keep in the SystemComment or the
 * AdminComment of its record. A job's raw id is sacct's JobIDRaw. */
#pragma once

#include "common/config.h"
#include "reporter/model/allocation.h"
#include "reporter/store/store.h"

/* Returns the records that have JOB's cluster, raw id and user, oldest first, as an array of struct
 * job_record that the caller frees with g_array_unref(). The array is empty if slurmdbd knows no
 * such job. A requeued job has one for each attempt; the rows of a job that was resized count as
 * one. Returns NULL with ERROR set on failure. */
GArray *accounting_read(const struct stored_job *job, GError **error);

/* Returns the components and the steps of the attempt of JOB that has ended at END_UNIX_S, as an
 * array of struct slurm_record for allocation_apply(), which the caller frees with g_array_unref().
 * The array is empty if slurmdbd has not seen that end. Returns NULL with ERROR set on failure. If
 * IS_HURRIED, a slurmdbd that does not answer within two seconds is a failure. */
GArray *accounting_read_attempt(const struct stored_job *job, int64_t end_unix_s, bool is_hurried,
				GError **error);

enum accounting_outcome {
	ACCOUNTING_FAILED, /* the error is set */
	ACCOUNTING_WRITTEN,
	ACCOUNTING_IS_SAME,    /* the field held that line already */
	ACCOUNTING_IS_FOREIGN, /* the field holds text that is no summary, and was left alone */
};

/* Writes LINE, the job's summary, into the comment FIELD of one RECORD of JOB, and of no other
 * attempt or array task. An earlier summary is replaced. FIELD must not be CONFIG_FIELD_NONE.
 * RECORD comes from accounting_read() and must have ended. LINE must have passed
 * summary_is_valid(). */
enum accounting_outcome accounting_write(const struct stored_job *job,
					 const struct job_record *record, enum config_field field,
					 const char *line, GError **error);

/* Sets UNIX_S to the time that sacct would take TEXT for, such as "now-7days", or to 0 if TEXT is
 * not a time. Returns false with ERROR set only if libslurm could not be asked. */
bool accounting_parse_time(const char *text, int64_t *unix_s, GError **error);
