/* Symbol resolution. A rank records a code address as a module (an executable or a shared library)
 * and an offset. This adds the function, source file and line to such a location.
 *
 * A file is used only if it is the very build that the job ran, so a rebuilt program gives no names
 * rather than wrong ones. */
#pragma once

#include "reporter/model/profile.h"

/* A resolver. It caches the files that it has opened and the addresses that it has seen. */
typedef struct symbols symbols_t;

/* Returns a new resolver. EXTRA_PATHS is NULL, or a list that ends with NULL of files to try before
 * the path that a location names. The list must outlive the resolver. */
struct symbols *symbols_new(char *const extra_paths[]);

/* Frees the resolver and closes its files. The names that it has filled in stay valid. */
void symbols_free(struct symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(symbols_t, symbols_free)

/* Fills in the function, file and line of each location in PROFILE, as far as they can be found,
 * and adds inlined functions to its call stacks. The resolver also learns from locations that are
 * resolved already, and applies them to later profiles even if the files are gone. */
void symbols_resolve(struct symbols *symbols, struct profile *profile);

/* Returns whether the file at PATH is the same build as some module in PROFILE. */
bool symbols_file_matches(const char *path, struct profile *profile);
