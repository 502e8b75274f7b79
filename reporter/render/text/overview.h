/* The first lines of a report: what ran, and what is missing from the figures. */
#pragma once

#include "reporter/model/profile.h"
#include "reporter/util/text_buffer.h"

const char *heading_title(struct text_buffer *out, const struct profile *profile);
void heading_of_run(struct text_buffer *out, const char *title, const struct run *run);
/* The same without its first line. */
void heading_facts_of_run(struct text_buffer *out, const struct run *run);
void heading_of_gaps(struct text_buffer *out, const struct profile *profile);
