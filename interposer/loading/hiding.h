/* Hides the MPI symbols of the interposer (this preloaded library) where no real library has a
 * function of the same name.
 *
 * The interposer exports all the functions that it wraps, including those new in MPI 4, whatever
 * the process has loaded. But a program may test a weak reference, or call dlsym(), to learn
 * whether it has an MPI, or whether its MPI has some new function: mpi4py tests for every function
 * of MPI 4. Our symbols must not change the answer. */
#pragma once

/* Sets to NULL each weak reference of the loaded modules (the executable and its libraries) that
 * has been bound to one of our symbols and would otherwise have found no definition. This is called
 * when the process starts, and again when MPI has started. A reference that cannot be made writable
 * stays as it is. */
void hiding_clear_weak_references(void);

/* Makes the dynamic loader overlook each of our C symbols that the MPI at the address LIBRARY
 * lacks, by editing our own GNU hash table. This serves the modules that are loaded after MPI has
 * started, whose weak references we get no chance to clear. Fortran's symbols are never hidden. On
 * failure, all symbols stay visible. */
void hiding_hide_symbols(const void *library);
