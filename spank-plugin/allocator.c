/* The plugin in sbatch and salloc, which SPANK calls the allocator context. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "spank-plugin/handlers.h"
#include "spank-plugin/request.h"

static struct request request;

void allocator_submit(spank_t spank)
{
	static bool is_later_component;
	static bool has_warned;
	enum requested_mode previous_mode = request.mode;

	request = request_submit(spank);
	/* sbatch settles the script's environment before it reads the options of a heterogeneous
	 * job's second component, so a different request there cannot take effect. */
	if (is_later_component && request.mode != previous_mode && !has_warned &&
	    strcmp(program_invocation_short_name, "sbatch") == 0) {
		dprintf(STDERR_FILENO, "mpi-profile: the option has no effect there; give it to "
				       "the first component, where it holds for the whole job\n");
		has_warned = true;
	}
	is_later_component = true;
}

void allocator_exit(void)
{
	/* salloc sets the id in its own environment once it has the allocation. A batch job is told
	 * by its batch step instead, in the job's own output. */
	const char *job_id = getenv("SLURM_JOB_ID");

	if (!request.from_allocator || !job_id ||
	    strcmp(program_invocation_short_name, "salloc") != 0)
		return;
	job_options_deny(request.options, request_config()->denied_options, request.denied_options);
	request_acknowledge(&request, job_id);
	report_print(job_id);
}
