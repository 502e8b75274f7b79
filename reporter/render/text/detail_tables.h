/* What a report says beyond the calls: findings, messages, nodes and the course of time. */
#pragma once

#include "reporter/analysis/findings/findings.h"
#include "reporter/util/text_buffer.h"

/* "Load imbalance", of "load_imbalance". The caller frees it. */
char *details_finding_title(const struct finding *finding);

/* What there is to say beside the FINDINGS, or NULL. The caller frees it. */
char *details_remark(const struct profile *profile, const GPtrArray *findings);

void details_findings(struct text_buffer *out, const struct profile *profile);

/* The tables that only --all has. */
void details_tables(struct text_buffer *out, const struct run *run);

/* The heaviest links, at most LIMIT, of a matrix that is known. */
GArray *details_heaviest_links(const struct run *run, unsigned limit);

/* An end of a link: the rank's number or, in a matrix by node, its host. The caller frees it. */
char *details_link_end(const struct run *run, uint32_t rank);
