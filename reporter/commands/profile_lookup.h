/* Loads the profile that a user has named on the command line: by a job id, a file, or a directory
 * of rank files.
 *
 * Root must not parse what a user could have written. So if we are root, these functions
 * permanently become another user before they parse anything. */
#pragma once

#include "reporter/model/profile.h"

/* This text explains to the user why a command or job that was profiled can have nothing to
 * show. */
#define NO_MPI_HINT                                                                                \
	"it sees programs that are linked dynamically to Open MPI, the MPICH family or the "       \
	"standard ABI, unless they are started over ssh, in a container, or with another "         \
	"LD_PRELOAD"

/* Returns the profile that TEXT names, which the caller frees. TEXT is the id of a job or a step,
 * the path of a saved profile, or that of a directory of `mpi-profile run`. Root becomes the
 * profile's owner. Returns NULL with ERROR set on failure. If there is no profile, or it has no MPI
 * program in it, the code is REPORTER_ERROR_NO_PROFILE and the message says why. */
struct profile *profile_lookup(const char *text, GError **error);

/* Loads the profiles that the two TEXTS name into PROFILES, for `mpi-profile diff`. They may have
 * different owners. Root therefore has each one read by a child that runs as its owner, and then
 * becomes the owner of both, or the user nobody if they differ. Returns false with ERROR set on
 * failure. The caller sets PROFILES to NULL beforehand, and frees them even after a failure. */
bool profile_lookup_pair(char *const texts[2], struct profile *profiles[2], GError **error);
