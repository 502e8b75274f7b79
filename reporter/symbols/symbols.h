/* Symbol resolution. A rank records a code address as a module (an executable or a shared library)
 * and an offset. The functions here add the function's name, the source file and the line to each
 * such location in a profile, which holds all that was measured of a job.
 *
 * A module's file is used only if it is the very build that the job ran, so a rebuilt program gives
 * no names rather than wrong ones. */
#pragma once

#include "reporter/model/profile.h"

/* A resolver. It caches the files that it has opened and the addresses that it has seen. */
typedef struct symbols symbols_t;

/* Returns a new resolver. EXTRA_PATHS lists executables and libraries to try before the path that a
 * location names. The list ends with NULL, and must outlive the resolver. EXTRA_PATHS may be NULL
 * for none. */
struct symbols *symbols_new(char *const extra_paths[]);

/* Frees the resolver, which must not be NULL, and closes its files. The names that it has filled in
 * stay valid. */
void symbols_free(struct symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(symbols_t, symbols_free)

/* Fills in the function, file and line of each location in PROFILE, and adds inlined functions to
 * the profile's call stacks. What cannot be found stays NULL or 0, without a message. The resolver
 * also remembers the names in locations that are resolved already, and gives them to the same
 * addresses in later profiles, even if the files are gone. */
void symbols_resolve(struct symbols *symbols, struct profile *profile);

/* Returns whether the file at PATH is the same build as some module in PROFILE. Returns false if
 * the file cannot be read. */
bool symbols_file_matches(const char *path, struct profile *profile);
