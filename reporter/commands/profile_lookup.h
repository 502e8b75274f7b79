/* Loads the profile that a user has named on the command line: by a job id, a file, or a directory
 * of rank files, the files in which ranks keep their statistics.
 *
 * Root must not parse what a user could have written. So if we are root, these functions
 * permanently become another user before they parse anything. */
#pragma once

#include "reporter/model/profile.h"

/* This text explains to the user why a command or job that was profiled can have nothing to show.
 * Its "it" is the profiler, which the message must have named before. */
#define NO_MPI_HINT                                                                                \
	"it sees programs that are linked dynamically to Open MPI, the MPICH family or the "       \
	"standard ABI, unless they are started over ssh, in a container, or with another "         \
	"LD_PRELOAD"

/* Returns the profile that TEXT names, which the caller frees with profile_free(). TEXT is the id
 * of a job or a step, the path of a saved profile, or that of a directory of `mpi-profile run`. If
 * TEXT could be either an id or a path, a job id wins, but an existing file wins over a step (2.1)
 * or a SLUID (the id that Slurm 26.05 gives an attempt of a job). Root becomes the user who owns
 * the profile. Returns NULL with ERROR set on failure. If there is no profile, or the profile has
 * no MPI program in it, the code is REPORTER_ERROR_NO_PROFILE and the message says why. */
struct profile *profile_lookup(const char *text, GError **error);

/* Returns the sorted profiles that the TEXTS name, a list that ends with NULL, as an array that
 * owns them. The profiles may have different owners. Root therefore has each profile read by a
 * child that runs as that profile's owner. Root then becomes the user who owns them all, or the
 * user nobody if the owners differ. Returns NULL with ERROR set on failure. */
GPtrArray *profile_lookup_several(char *const texts[], GError **error);
