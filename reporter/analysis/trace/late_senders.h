/* Measures the "late sender" wait state in a run (one MPI_COMM_WORLD) that had the job option
 * `trace`. That is the time that a receiving call spends before the matching send has even begun. A
 * "span" is one MPI call, and has an event for each of its messages (aligned_trace.h). */
#pragma once

#include "reporter/analysis/trace/aligned_trace.h"

/* Returns the send that began last, of all those whose messages the call SPAN receives or probes.
 * Returns NULL if the call has no such message, or if the send of any of them is unknown. */
const struct aligned_event *late_senders_last_send(const struct span *span);

/* Returns how long the call SPAN waited for SEND to begin: between 0 and the length of SPAN. */
double late_senders_wait_ns(const struct span *span, const struct aligned_event *send);

/* Stores three results in the `trace` of the run of TRACE: the time that each call site (an MPI
 * function at one source location) lost to late senders, the number of receives whose send is
 * unknown, and the error of the clocks. Calls that only poll, such as MPI_Test, are left out. */
void late_senders_find(const struct aligned_trace *trace);
