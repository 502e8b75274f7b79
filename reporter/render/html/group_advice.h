/* What the page of `site --html` says in words about the complete jobs of a user, an account or a
 * program. GROUP must have its details, and GROUPING says which of the three it is. */
#pragma once

#include "reporter/analysis/cluster_stats.h"
#include "reporter/util/text_buffer.h"

/* Returns whether GROUP has wasted enough, or has a clear enough cause, to be offered help. */
bool group_needs_help(const struct group *group);

/* Returns a few sentences on how much GROUP has wasted and why, as a temporary string of OUT. */
const char *group_account(struct text_buffer *out, const struct group *group);

/* Appends to OUT a mail to those who run the jobs of GROUP, which must have wasted something. */
void group_mail(struct text_buffer *out, const struct group *group, enum grouping grouping,
		const struct cluster_stats *stats);
