/* Turns the kernel's counters in a rank file (common/rank_usage.h) into the usage of a rank
 * (model/usage.h). */
#pragma once

#include "common/rank_file.h"
#include "reporter/model/run.h"

/* Sets the usage of RUN and of its one rank from the file that starts with HEADER, whose ticks are
 * TICK_S long. The rank's times and the run's call sites must have been read. The usage is unknown
 * if the file has none, or if the counters were last read long before the rank's end. */
void rank_usage_read(struct run *run, const struct rank_header *header, double tick_s);

/* Sets the quiet time of that rank, whose last sign of life was at LAST_TICKS, and the run's stall,
 * from the file's progress (common/rank_progress.h). */
void rank_usage_read_progress(struct run *run, const struct rank_header *header, double tick_s,
			      uint64_t last_ticks);
