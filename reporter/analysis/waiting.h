/* Splits the time of synchronizing collectives, such as MPI_Barrier and MPI_Allreduce, into waiting
 * for a late rank and the transfer itself.
 *
 * An "instance" is one collective operation, which every member of a communicator calls. Each call
 * site has a "sketch" (model/sketch.h): a random subset of its instances, with the shortest time
 * that a rank spent in each. */
#pragma once

#include "reporter/model/run.h"

/* Estimates the waiting at each call site of RUN from its sketch, stores it in the site's split_s
 * and wait_s, and frees the sketch. RUN must have all the ranks that it will get. A call site's
 * waiting stays unknown if too few of its instances were seen on all their members. */
void waiting_estimate(struct run *run);
