/* Describes this process in its rank file, the memory-mapped file of its statistics. From this, the
 * program that makes the report can tell which ranks form one run (one MPI_COMM_WORLD), and where
 * and how they were launched. */
#pragma once

#include "common/rank_file.h"

/* Fills in HEADER's run id, Slurm step, host, program, command line, CPUs, counts of tasks and
 * threads, and mpiP's environment variable MPIP, and the process record that follows HEADER.
 * HEADER->size, the number of ranks, must be set already. What cannot be found out stays 0 or
 * empty. LIBRARY is any address in the MPI library; an OpenMP runtime is looked for from there. No
 * message is exchanged. */
void identity_describe(struct rank_header *header, const void *library);
