/* Reads the lines of source around a location, for `show --html --source`. */
#pragma once

#include "reporter/render/html/values.h"

/* The files that have been read so far. */
typedef struct source_files source_files_t;

struct source_files *source_files_new(void);
void source_files_free(struct source_files *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(source_files_t, source_files_free)

/* Adds an object for call_sites.html to LIST, with the lines around LOCATION or the reason why
 * there are none. It adds nothing if the location has no line. A file that has changed since the
 * run began, at START_UNIX_S, gets a warning. */
void source_files_quote(struct source_files *files, json_t *list, const struct location *location,
			int64_t start_unix_s);
