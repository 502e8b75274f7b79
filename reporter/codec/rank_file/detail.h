/* Helpers of reader.c, which decodes a rank file: the binary file in which one rank has kept its
 * statistics. The helpers decode the records that add detail to the call statistics: the histogram
 * of sizes, the kept instances (single executions) of a collective, the timeline of the time in
 * MPI, and the CPU binding. reader.c has checked that each record lies within the file, but has not
 * checked the record's values.
 *
 * A SITE is a call site: one MPI function as called from one source location. TICK_S is the length
 * of a tick of the rank's clock. */
#pragma once

#include "common/rank_file.h"
#include "reporter/model/run.h"

/* Sets the histogram of SITE, whose statistics must be filled in. RAW is the call site's record of
 * sizes, or NULL if it has none; the histogram then follows from the site's smallest and largest
 * call, or is empty for MPI_Start and its like. */
void rank_detail_read_sizes(struct call_site *site, const struct rank_sizes *raw);

/* Sets the sketch of SITE, which is its random subset of a collective's instances, from the record
 * RAW. It does nothing if RAW is NULL, or if the function is not a synchronizing collective. */
void rank_detail_read_instances(struct call_site *site, const struct rank_instances *raw,
				double tick_s);

/* Gives SITE its id, and sets the work before it and its time by the length of the calls from the
 * record RAW. RAW is NULL if there is none, and for a call that has not returned. */
void rank_detail_read_times(struct call_site *site, const struct rank_site_times *raw,
			    double tick_s);

/* Returns the rank's timeline from the record RAW. THREAD is the record of the thread that
 * initialised MPI, and the times in RANK must be filled in. */
struct timeline rank_detail_timeline(const struct rank_timeline *raw,
				     const struct rank_thread *thread, const struct rank *rank,
				     double tick_s);

/* Returns the CPUs and the number of threads that the file's HEADER states. What the header does
 * not state is NULL or 0. */
struct binding rank_detail_binding(const struct rank_header *header);
