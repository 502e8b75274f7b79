/* Presents a job's budget, which says where its core time went (analysis/budget.h), and what the
 * ranks of a run have used. The HTML page uses the same sentences. The strings that are returned
 * are temporary strings of OUT. */
#pragma once

#include "reporter/analysis/budget.h"
#include "reporter/util/text_buffer.h"

/* Appends the BUDGET of PROFILE to the report in OUT. Its FINDINGS decide on the word "good". */
void budget_report_describe(struct text_buffer *out, const struct profile *profile,
			    const struct budget *budget, const GPtrArray *findings);

/* Returns one line that says what the job of PROFILE had, and how much of it went into computing.
 * It has the word "good" if IS_GOOD. */
const char *budget_report_headline(struct text_buffer *out, const struct profile *profile,
				   const struct budget *budget, bool is_good);

/* Returns whether a report lists SHARE, or leaves it out as too small. */
bool budget_report_lists(const struct text_buffer *out, const struct budget *budget,
			 enum share share);

/* Returns a sentence that states EXCUSE, or NULL if it is too small to mention. */
const char *budget_report_excuse(struct text_buffer *out, const struct budget *budget,
				 enum excuse excuse);

/* Appends a line each about the CPU use, and about the memory and the files, of the ranks of RUN.
 * It appends nothing for what no rank has measured. */
void budget_report_describe_usage(struct text_buffer *out, const struct run *run);
