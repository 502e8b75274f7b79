/* Keeps a job of many steps from filling the spool, the node-local directory in which each rank
 * keeps a file of statistics, its rank file. The watcher, a process beside the ranks (watch.h),
 * combines the rank files of the runs (MPI_COMM_WORLDs) that have ended into a pack. A pack is a
 * compressed profile, and replaces those rank files.
 *
 *   pack.TIME.json.gz    the pack; TIME is CLOCK_MONOTONIC in nanoseconds, in hexadecimal
 *   pack.TIME.list       the names of the rank files in it, until those have been removed
 */
#pragma once

#include <glib.h>

#define PACK_PREFIX "pack."

/* Packs the ended runs in DIRECTORY, if their rank files number at least 64 or take 4 MiB. Once
 * the packs take 16 MiB, later ones leave out per-rank statistics, the traffic between ranks, stack
 * samples and traces. A failure is not reported, and leaves the rank files as they are. The caller
 * may be killed at any moment without loss of data, but two processes must not pack one directory
 * at once. */
void pack_directory(const char *directory);

/* Returns the names of the packs in DIRECTORY, oldest first, or NULL with ERROR set if DIRECTORY
 * cannot be read. The array may be empty, and the caller frees it with g_ptr_array_unref(). */
GPtrArray *pack_list(const char *directory, GError **error);

/* Adds to NAMES the names of the rank files that the pack PACK_NAME holds, but that may not have
 * been removed yet; usually there are none. A reader must skip those files, or it would count them
 * twice. NAMES is a set of strings, and must free them with g_free(). */
void pack_read_leftovers(const char *directory, const char *pack_name, GHashTable *names);
