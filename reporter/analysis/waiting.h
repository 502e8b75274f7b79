/* Splitting the time of synchronizing collectives into waiting and transfer. */
#pragma once

#include "reporter/model/run.h"

/* Turns the sketches of RUN's sites into the split of their tallies. RUN has all the ranks that it
 * will get. A site stays unsplit if too few of its instances were seen on all their members. */
void waiting_estimate(struct run *run);
