/* Helpers of reader.c, which decodes a rank file. These decode the records that add detail to the
 * call statistics: the histogram of sizes, the kept instances of a collective, the timeline, and
 * the CPU binding. The reader has checked that each record lies within the file, but not its
 * values. */
#pragma once

#include "common/rank_file.h"
#include "reporter/model/run.h"

/* Sets the histogram of SITE, whose statistics must be filled in. RAW is the call site's record of
 * sizes, or NULL if it has none; the histogram then follows from its smallest and largest call. */
void rank_detail_read_sizes(struct call_site *site, const struct rank_sizes *raw);

/* Sets the sketch of SITE from RAW, its record of the instances of a collective. It does nothing if
 * RAW is NULL. TICK_S is the length of a tick of the rank's clock. */
void rank_detail_read_instances(struct call_site *site, const struct rank_instances *raw,
				double tick_s);

/* Returns the rank's timeline from the record RAW. THREAD is the record of the thread that
 * initialised MPI, and the times in RANK must be filled in. */
struct timeline rank_detail_timeline(const struct rank_timeline *raw,
				     const struct rank_thread *thread, const struct rank *rank,
				     double tick_s);

/* Returns the CPUs and the number of threads that the file's HEADER states. */
struct binding rank_detail_binding(const struct rank_header *header);
