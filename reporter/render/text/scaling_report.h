/* The output of `mpi-profile scaling`. */
#pragma once

#include <jansson.h>

#include "reporter/analysis/speedup.h"
#include "reporter/util/text_buffer.h"

/* Returns the table of the jobs, what stops the scaling, and the size to use. The caller frees the
 * text. */
char *scaling_text(const struct scaling *scaling);

/* Returns the same as JSON, without a final newline. docs/user/formats.md describes the keys. */
char *scaling_json(const struct scaling *scaling);

/* The rest are the parts that the HTML page has too. Their strings are temporary strings of OUT. */

const char *scaling_title(struct text_buffer *out, const struct scaling *scaling);

/* Returns a new array of paragraphs: what stops the scaling, and the size to use. */
GPtrArray *scaling_conclusions(struct text_buffer *out, const struct scaling *scaling);

/* Returns what was measured, and what the jobs are taken to have done. */
const char *scaling_assumption(struct text_buffer *out, const struct scaling *scaling);

/* Returns the size of JOB, such as "8 CPUs". */
const char *scaling_size_text(struct text_buffer *out, const struct scaling *scaling,
			      const struct scaled_job *job);

/* Returns a new object with what the JSON has on JOB. */
json_t *scaling_job_json(const struct scaled_job *job);
