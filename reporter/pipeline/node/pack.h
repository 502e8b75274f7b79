/* Keeps a job of many steps from filling the spool, the node-local directory of rank files. The
 * watcher combines the rank files of runs that have ended, a few hundred at a time, into a pack: a
 * compressed profile, which replaces them.
 *
 *   pack.TIME.json.gz    the pack
 *   pack.TIME.list       the names of the rank files in it, until those have been removed
 */
#pragma once

#include <glib.h>

#define PACK_PREFIX "pack."

/* Packs the ended runs in DIRECTORY, if they have enough rank files to be worth it. A failure just
 * leaves the rank files as they are. The caller may be killed at any moment without loss of data,
 * but two processes must not pack one directory at once. */
void pack_directory(const char *directory);

/* Returns the names of the packs in DIRECTORY, oldest first, or NULL with ERROR set. The caller
 * frees the array. */
GPtrArray *pack_list(const char *directory, GError **error);

/* Adds to the set NAMES the rank files that the pack PACK_NAME holds, but that may not have been
 * removed yet. A reader must skip them, or it would count them twice. The set takes over the
 * strings. */
void pack_read_leftovers(const char *directory, const char *pack_name, GHashTable *names);
