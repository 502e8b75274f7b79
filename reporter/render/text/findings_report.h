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

/* Returns the title for the kind of FINDING: "load_imbalance" gives "Load imbalance". The caller
 * frees the title with g_free(). */
char *findings_report_title(const struct finding *finding);

/* Returns a remark to print beside FINDINGS, the findings of PROFILE, or NULL if none is due. The
 * remark is about the run (the MPI_COMM_WORLD) with the most core time. It says that some ranks
 * seem to wait by design or, if there are no findings, may advise running again with call stacks.
 * The caller frees the remark with g_free(). */
char *findings_report_remark(const struct profile *profile, const GPtrArray *findings);
