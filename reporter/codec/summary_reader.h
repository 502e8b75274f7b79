/* From a summary line back to figures. Keys that are not known are ignored. */
#pragma once

#include "reporter/analysis/past_job.h"

/* SUMMARY says nothing unless the result is COMMENT_OURS. */
enum comment summary_parse(const char *line, struct summary *summary);
