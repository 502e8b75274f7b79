/* Detects libraries whose MPI calls bypass the interposer, so that the report can say that it is
 * incomplete.
 *
 * A library that is opened with RTLD_DEEPBIND is bound to the MPI that it links, ahead of any
 * preloaded library. Both functions look for such bindings, and set RANK_HAS_UNSEEN_CALLS in the
 * rank file if they find one. LIBRARY is an address in the MPI. */
#pragma once

/* Checks the loaded libraries when MPI has started, for the sake of a rank that will be killed
 * before it ends MPI. */
void bypass_check_at_start(const void *library);

/* Checks the loaded libraries again when MPI is about to end. It also sets the flag if a run of
 * several ranks has unloaded some library, and no call but MPI_Init has been seen. */
void bypass_check_at_end(const void *library);
