/* The time that receives lose to senders which have not yet begun. */
#pragma once

#include "reporter/analysis/trace/aligned_trace.h"

/* The send that VISIT waited for longest. NULL unless it receives, and all its sends are known. */
const struct aligned_event *late_senders_last(const struct span *span);

/* How long VISIT waited for that SEND to begin. */
double late_senders_wait_ns(const struct span *span, const struct aligned_event *send);

/* Fills in what the trace of RUN, which is sorted, tells as a whole. */
void late_senders_find(struct run *run);
