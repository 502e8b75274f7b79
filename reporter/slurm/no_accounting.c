/* Takes the place of accounting.c where Slurm's headers were missing. */
#include "reporter/error.h"
#include "reporter/slurm/accounting.h"

#define WHY "this mpi-profile was built without Slurm's headers, and cannot reach accounting"

GArray *accounting_read(const char *cluster, uint32_t job_id, uint32_t uid, enum config_field field,
			GError **error)
{
	fail(error, WHY);
	return NULL;
}

bool accounting_write(const char *cluster, uint32_t job_id, const struct job_record *record,
		      enum config_field field, const char *line, GError **error)
{
	return fail(error, WHY);
}
