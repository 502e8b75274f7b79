/* Decodes the tree of callers in a rank file, the file in which one rank keeps its statistics. Only
 * reader.c calls this. */
#pragma once

#include "common/rank_waiting.h"
#include "reporter/codec/rank_file/records.h"

/* Gives their CALLERS to the call sites of a rank that has run for ELAPSED_S. Each element of
 * SITES_BY_LINE is a struct call_site, or NULL. */
void rank_callers_read(const struct rank_records *records, const struct rank_callers *callers,
		       const GPtrArray *sites_by_line, double tick_s, double elapsed_s);
