/* A program may test a weak reference to learn whether it has an MPI, or whether its MPI has some
 * new function: mpi4py does so for all of MPI 4. It must not get our symbol for an answer. */
#pragma once

/* Sets to NULL the weak references that found one of our symbols where no library has it. */
void weak_clear_references(void);
