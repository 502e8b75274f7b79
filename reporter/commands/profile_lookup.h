/* From what the user typed to a profile.
 *
 * If we are root, this becomes the profile's owner for good before it parses anything. */
#pragma once

#include "reporter/model/profile.h"

/* Why a command or job that was profiled can have nothing to show. */
#define NO_MPI_HINT                                                                                \
	"it sees programs that are linked dynamically to Open MPI, the MPICH family or the "       \
	"standard ABI, unless they are started over ssh, in a container, or with another "         \
	"LD_PRELOAD"

/* TEXT is the id of a job or step, or else a file, or a directory of `run`. Where there is no
 * profile, the error is REPORTER_ERROR_NO_PROFILE, and says why. */
struct profile *profile_lookup(const char *text, GError **error);

/* Finds the profiles of two TEXTS, which may have two owners. Root has each of them read by its
 * owner, and then becomes the owner of both, or else nobody. */
bool profile_lookup_pair(char *const texts[2], struct profile *profiles[2], GError **error);
