/* Libraries whose MPI calls do not pass through us.
 *
 * One that is opened with RTLD_DEEPBIND is bound to the MPI that it links, ahead of any preload.
 * These functions look for such bindings, and set RANK_HAS_UNSEEN_CALLS if they find one. LIBRARY
 * is an address in the MPI. */
#pragma once

/* When MPI has started, for the sake of a rank that will be killed. */
void bypass_check_at_start(const void *library);

/* When MPI is about to end. */
void bypass_check_at_end(const void *library);
