/* Presents a job's findings, which say why it lost time and what to do about it. The rules in
 * analysis/findings produce them. The HTML page uses the last two functions too. */
#pragma once

#include "reporter/analysis/findings/findings.h"
#include "reporter/util/text_buffer.h"

/* Appends to the report in OUT the result of findings_report_remark(), if there is one, and then
 * each of the FINDINGS of PROFILE with its evidence and next step. It appends nothing if there is
 * neither. */
void findings_report_describe(struct text_buffer *out, const struct profile *profile,
			      const GPtrArray *findings);

/* Returns the line that names the main cause of loss, which is the first of FINDINGS, or NULL if
 * there is none. */
const char *findings_report_main_cause(struct text_buffer *out, const GPtrArray *findings);

/* Returns a remark to print beside the findings of PROFILE, or NULL if none is due. It says that
 * some ranks of the run (the MPI_COMM_WORLD) with the most core time seem to wait by design. The
 * caller frees it with g_free(). */
char *findings_report_remark(const struct profile *profile);
