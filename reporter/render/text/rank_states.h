#pragma once

#include "reporter/model/run.h"
#include "reporter/util/text_buffer.h"

/* Says where the ranks of RUN are or were, unless all of them have finished. */
void rank_states_describe(struct text_buffer *out, const struct run *run);
