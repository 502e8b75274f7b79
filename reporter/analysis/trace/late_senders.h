/* Measures the "late sender" wait state in a traced run: the time that a receiving call spends
 * before the matching send has even begun. aligned_trace.h explains spans and events. */
#pragma once

#include "reporter/analysis/trace/aligned_trace.h"

/* Returns the send that began last, of all those whose messages the call SPAN receives or probes.
 * Returns NULL if the call has no such message, or if the send of any of them is unknown. */
const struct aligned_event *late_senders_last_send(const struct span *span);

/* Returns how long the call SPAN waited for SEND to begin: between 0 and the length of SPAN. */
double late_senders_wait_ns(const struct span *span, const struct aligned_event *send);

/* Aligns the trace of RUN, and stores three results in run->trace: the time that each call site
 * lost to late senders, the number of unpaired receives, and the error of the clocks. Calls that
 * only poll are left out. RUN must be sorted and have a trace. */
void late_senders_find(struct run *run);
