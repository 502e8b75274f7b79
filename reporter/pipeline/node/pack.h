/* A job of many steps would fill the spool with rank files. So those of runs that have ended are
 * reduced, a few hundred at a time, to a compressed part.
 *
 *   pack.TIME.json.gz    the part
 *   pack.TIME.list       the rank files that it stands for, until they have been removed
 */
#pragma once

#include <glib.h>

#define PACK_PREFIX "pack."

/* Packs what it can in DIRECTORY, if there is enough. It may be killed at any moment, but two may
 * not run at once. */
void pack_directory(const char *directory);

/* The names of the parts in DIRECTORY, oldest first. NULL with ERROR set on failure. */
GPtrArray *pack_list(const char *directory, GError **error);

/* Adds to the set NAMES the rank files that may still lie beside the part PACK_NAME. */
void pack_read_leftovers(const char *directory, const char *pack_name, GHashTable *names);
