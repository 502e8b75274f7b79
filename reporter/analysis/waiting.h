/* Splits the time of synchronizing collectives, such as MPI_Barrier and MPI_Allreduce, into waiting
 * for a late rank and the transfer itself.
 *
 * An "instance" is one collective operation, which every member of a communicator calls. Each call
 * site of such a collective, that is each source location that calls it, has a "sketch"
 * (model/sketch.h): a random subset of its instances, with the shortest time that a rank spent in
 * each. */
#pragma once

#include "reporter/model/run.h"

/* Estimates the waiting at each call site of RUN (one MPI_COMM_WORLD) from the site's sketch, and
 * then frees the sketch. The estimate goes into the site's `stats`, from which call_stats_wait_s()
 * reads it. No more ranks may be merged into RUN afterwards. If too few of a site's instances were
 * seen on all their members, call_stats_wait_s() gives NAN for that site. */
void waiting_estimate(struct run *run);
