/* The output of `show --folded`: the call stacks that the job option `sample` has found in a run
 * (one MPI_COMM_WORLD), in the "folded stacks" format that flame graph tools read. */
#pragma once

#include <stdio.h>

#include "reporter/model/run.h"

/* Prints a line "outer;...;inner MICROSECONDS" for each distinct stack, with the CPU time of its
 * innermost function, summed over ranks. The outermost name is the program's. A stack with under a
 * microsecond gets no line. RUN must have samples: RUN->stacks is not NULL. */
void folded_print(FILE *to, const struct run *run);
