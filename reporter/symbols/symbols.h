/* From a module and offset to a function and a source line, only ever against the same build. */
#pragma once

#include "reporter/model/profile.h"

typedef struct symbols symbols_t;

/* EXTRA_PATHS, which may be NULL, are files to try before a module's own path. */
struct symbols *symbols_new(char *const extra_paths[]);
void symbols_free(struct symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(symbols_t, symbols_free)

/* Fills in what it can of each place in PROFILE. It remembers the places that are resolved already,
 * and applies them to later profiles even if the files are gone. */
void symbols_resolve(struct symbols *symbols, struct profile *profile);

/* Whether the file at PATH is the build of some module in PROFILE. */
bool symbols_file_matches(const char *path, struct profile *profile);
