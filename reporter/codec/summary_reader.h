/* Parses a summary, which is the line of key=value pairs about a job's use of MPI
 * (summary_writer.h) that is kept in the SystemComment or AdminComment of the job's accounting
 * record. The commands `mpi-profile list` and `mpi-profile site` work from these lines alone. */
#pragma once

#include "reporter/analysis/past_job.h"

/* Parses LINE, the text of such a comment field, which must not be NULL. For a valid summary, it
 * fills in SUMMARY, where only the key "state" is required and unknown keys are ignored, and
 * returns COMMENT_OURS. Otherwise it sets SUMMARY to summary_unknown(), and returns COMMENT_NONE if
 * LINE is empty, COMMENT_FOREIGN if LINE lacks our prefix and so was written by some other program
 * or a person, and COMMENT_DAMAGED if LINE has the prefix but cannot be parsed. */
enum comment summary_parse(const char *line, struct summary *summary);
