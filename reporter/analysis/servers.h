/* Recognizes masters and I/O servers, which wait by design. A server is one of a few ranks that
 * spend far longer in MPI than the rest, and that also play another part. A rank that has merely
 * been given too little work does what the others do, and so is no server. */
#pragma once

#include "reporter/model/run.h"

/* Returns the ranks of RUN that seem to wait by design. No finding blames their waiting. RUN must
 * have been through run_sort(). The caller unrefs the result, which is an array of ranges
 * (util/ranges.h) and may be empty. */
GArray *servers_of(const struct run *run);
