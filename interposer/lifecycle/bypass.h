/* Detects libraries whose MPI calls bypass the interposer (this preloaded library), so that the
 * report can say that it is incomplete.
 *
 * A library that is opened with RTLD_DEEPBIND is bound to the MPI that it links, ahead of any
 * preloaded library. Both functions look for such bindings in the libraries that were loaded after
 * the process started. If they find one, they set RANK_HAS_UNSEEN_CALLS in the rank file, the
 * memory-mapped file of this rank's statistics, which must exist. LIBRARY is an address in the
 * MPI. */
#pragma once

/* Checks the loaded libraries when MPI has started, for the sake of a rank that will be killed
 * before it ends MPI. */
void bypass_check_at_start(const void *library);

/* Checks the loaded libraries again when MPI is about to end. An unloaded library can no longer be
 * checked. So the flag is also set if some library has been unloaded and no call but MPI_Init has
 * been seen, unless MPI_COMM_WORLD has one rank or the profile has been paused or reset. */
void bypass_check_at_end(const void *library);
