/* Takes the place of accounting.c in a build without Slurm's headers. */
#include "reporter/slurm/accounting.h"
#include "reporter/util/error.h"

#define WHY "this mpi-profile was built without Slurm's headers, and cannot reach accounting"

GArray *accounting_read(const struct stored_job *job, GError **error)
{
	fail(error, WHY);
	return NULL;
}

GArray *accounting_read_attempt(const struct stored_job *job, int64_t end_unix_s, bool is_hurried,
				GError **error)
{
	fail(error, WHY);
	return NULL;
}

enum accounting_outcome accounting_write(const struct stored_job *job,
					 const struct job_record *record, enum config_field field,
					 const char *line, GError **error)
{
	fail(error, WHY);
	return ACCOUNTING_FAILED;
}

bool accounting_parse_time(const char *text, int64_t *unix_s, GError **error)
{
	*unix_s = 0;
	return fail(error, WHY);
}
