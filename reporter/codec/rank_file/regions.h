/* Decodes the regions (common/rank_regions.h) of a rank file, the file in which one rank keeps its
 * statistics. Only reader.c calls this. */
#pragma once

#include "reporter/codec/rank_file/records.h"

/* Adds the regions among RECORDS to RUN, whose one rank must have its times already. */
void rank_regions_read(struct run *run, const struct rank_records *records, double tick_s);
