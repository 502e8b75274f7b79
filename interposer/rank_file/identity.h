/* Describes this process in its rank file, so that the reporter can tell which ranks form one run
 * (one MPI_COMM_WORLD), and where and how they were launched. */
#pragma once

#include "common/rank_file.h"

/* Fills in HEADER's run id, Slurm step, host, program, command line, CPUs, counts of tasks and
 * threads, and MPIP variable, and the process record that follows HEADER. The header's size must be
 * set already. LIBRARY is an address in the MPI. No message is exchanged. */
void identity_describe(struct rank_header *header, const void *library);
