/* The parts of a rank file that explain its times: sizes, samples, the timeline and the CPUs. */
#pragma once

#include "common/rank_file.h"
#include "reporter/model/run.h"

/* RAW is NULL if SITE, whose tally is filled in, has no such record. */
void rank_detail_read_sizes(struct call_site *site, const struct rank_sizes *raw);
void rank_detail_read_instances(struct call_site *site, const struct rank_instances *raw,
				double tick_s);

/* THREAD is the first, and RANK has its times. */
struct timeline rank_detail_timeline(const struct rank_timeline *raw,
				     const struct rank_thread *thread, const struct rank *rank,
				     double tick_s);

struct binding rank_detail_binding(const struct rank_header *header);
