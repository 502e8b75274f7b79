/* Helps reader.c, which decodes a rank file: the binary file in which one rank has kept its
 * statistics. This code joins the file's excerpts of calls (common/rank_waiting.h) into the rank's
 * call log. */
#pragma once

#include "reporter/model/run.h"

/* What the reader has learned from the rest of the file, as far as the excerpts need it. */
struct file_with_excerpts {
	const struct rank_header *header;
	double tick_s;
	const struct rank_thread *main_thread;
	uint64_t last_ticks;		 /* the rank's last sign of life */
	const GPtrArray *traffic_tables; /* of struct rank_traffic_table */
	/* Each element is a struct call_site with one id, or NULL. */
	const GPtrArray *sites_by_line;
	GPtrArray *excerpts; /* of struct rank_excerpt, whose values have not been checked */
};

/* Sets the call logs of RUN to one that is made from FILE, unless that has no excerpt with a call.
 */
void rank_excerpts_read(struct run *run, const struct file_with_excerpts *file);

/* Returns the id of the call site at LINE in SITES_BY_LINE, or 0 if there is none. */
uint32_t rank_site_id_at(const GPtrArray *sites_by_line, uint16_t line);
