/* Parses a summary, which is the line of key=value pairs that summary_writer.h puts into a comment
 * field of a job's accounting record. `list` and `site` work from these lines alone. */
#pragma once

#include "reporter/analysis/past_job.h"

/* Returns whether LINE, the text of such a field, is empty, another tool's, a damaged summary, or a
 * valid one. For a valid one (COMMENT_OURS) it fills in SUMMARY, ignoring keys that it does not
 * know. Otherwise, it sets everything in SUMMARY to unknown. */
enum comment summary_parse(const char *line, struct summary *summary);
