#pragma once

#include "common/rank_file.h"

/* Fills in who this rank is: run id, step, host, program, command, CPUs and settings. The size must
 * be set. LIBRARY is its MPI. */
void identity_describe(struct rank_header *header, const void *library);
