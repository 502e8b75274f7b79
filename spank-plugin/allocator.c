#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "spank-plugin/contexts.h"
#include "spank-plugin/request.h"

static struct request request;

void allocator_submit(spank_t spank)
{
	request = request_submit(spank);
}

void allocator_exit(void)
{
	/* salloc sets the id in its own environment once it has the allocation. A batch job is told
	 * by its batch step instead, in the job's own output. */
	const char *job_id = getenv("SLURM_JOB_ID");

	if (request.from_allocator && job_id &&
	    strcmp(program_invocation_short_name, "salloc") == 0)
		request_acknowledge(&request, job_id);
}
