/* Hides the interposer's MPI symbols where no real library has a function of the same name.
 *
 * The interposer exports every function of MPI 4, whatever the process has loaded. But a program
 * may test a weak reference, or call dlsym(), to learn whether it has an MPI, or whether its MPI
 * has some new function: mpi4py does so for all of MPI 4. Our symbols must not change the
 * answer. */
#pragma once

/* Sets to NULL each weak reference of the loaded modules that has been bound to one of our symbols
 * and would otherwise have found none. It is called when the process starts, and when MPI has. */
void hiding_clear_weak_references(void);

/* Makes the loader overlook those of our C symbols that the MPI at the address LIBRARY lacks, by
 * editing our own hash table. This serves the modules that are loaded after MPI has started, whose
 * weak references we get no chance to clear. On failure, the symbols stay visible. */
void hiding_hide_symbols(const void *library);
