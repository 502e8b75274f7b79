/* What the user asked for. */
#pragma once

#include <slurm/spank.h>
#include <stdbool.h>

#include "common/launch.h"

/* Stronger wishes come later. */
enum requested_mode {
	MODE_NONE,
	MODE_PROFILE,
	MODE_NO_PROFILE
};

struct request {
	enum requested_mode mode;
	char options[LAUNCH_OPTIONS_BYTES];
	char denied_options[LAUNCH_OPTIONS_BYTES]; /* those that the site has struck out */
	bool from_allocator; /* sbatch or salloc asked, and sees to telling the user */
};

void request_register_options(spank_t spank);

/* In sbatch or salloc: returns the request, and sends it along with the job. */
struct request request_submit(spank_t spank);

/* In slurmstepd: the request for this step. */
struct request request_of_step(spank_t spank);

/* Tells the user, on standard error, how to see the report of the job JOB_ID. */
void request_acknowledge(const struct request *request, const char *job_id);
