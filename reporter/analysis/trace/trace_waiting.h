/* Works out the waiting of a run (one MPI_COMM_WORLD) from its trace. Unlike the ranks' call logs,
 * a trace knows exactly which receive has got which message. */
#pragma once

#include "reporter/model/run.h"

/* Does late_senders_find() and waiting_estimate() for RUN, which must have a trace. */
void trace_waiting_estimate(struct run *run);
