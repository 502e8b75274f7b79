/* The jobs that ended in a period, from accounting alone. Each attempt of a job comes once, however
 * many records Slurm has for it. One that never started does not come. */
#pragma once

#include "reporter/analysis/past_job.h"

typedef void history_visitor(const struct past_job *job, void *data);

struct history {
	/* As sacct takes them. Only OPTIONS is required. */
	const char *const *options;
	const char *states;
	const char *start;
	const char *end;
	/* JOB, with its id and name, lasts only during the call. */
	history_visitor *take_job;
	void *data;
	void (*show_progress)(uint64_t record_count);
	struct period period; /* a result */
};

bool history_read(struct history *history, GError **error);
