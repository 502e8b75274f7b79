/* Creates this process's rank file, and allocates records in it as in an arena: one after another,
 * and never freed. The rank file is the memory-mapped file in which a rank keeps its statistics;
 * common/rank_file.h has its format. The marker files that lie beside the rank file are made here
 * too; a failure to make one is silent. A call site is an MPI function called from one place.
 * util/base.h explains HOT and INTERNAL. */
#pragma once

#include "common/error_text.h"
#include "common/rank_file.h"
#include "interposer/util/base.h"

/* The start of the mapped file, or NULL until arena_open() has succeeded. */
extern INTERNAL struct rank_header *arena;

/* Creates and locks a marker file in DIRECTORY, which shows that this process is starting MPI. A
 * rank that hangs or dies in MPI_Init has no rank file yet. This does nothing if DIRECTORY is NULL,
 * or if the process has such a marker already. */
void arena_add_starting_marker(const char *directory);

/* Removes the marker that arena_add_starting_marker() has made, if there is one. */
void arena_remove_starting_marker(void);

/* Notes in DIRECTORY that a program has run which is excluded from profiling, so that the job is
 * not taken for one without MPI. */
void arena_add_excluded_marker(const char *directory);

/* Creates and maps a rank file in DIRECTORY, and keeps no descriptor. The file has SIZE_BYTES for
 * the header and the records. If SECTION_BYTES is not 0 and the file system has room, that many
 * bytes follow for stack samples or a trace, and the header gets RANK_HAS_SECTIONS. Returns 0, or
 * -1 with ERROR set. A file that could be created but not allocated or mapped stays, so that the
 * report knows that a rank is missing. */
int arena_open(const char *directory, size_t size_bytes, size_t section_bytes,
	       struct error_text *error);

/* Replaces the mapping with zeroed private memory, so that a forked child cannot write to its
 * parent's file. */
void arena_detach(void);

/* Takes the lock under which records are added. The lock is not recursive. Updating a record that
 * exists needs no lock. */
void arena_lock(void);

/* Releases the lock that arena_lock() has taken. */
void arena_unlock(void);

/* Which part of the file a record may use. Each MPI function has an "other" call site, which counts
 * the calls that get no record of their own. Room for those sites is reserved, so that the totals
 * stay exact in a full file. */
enum arena_pool {
	ARENA_GENERAL, /* the record must leave the reserve alone */
	ARENA_RESERVED /* the record may use the reserve */
};

/* Returns a record of KIND with at least SIZE_BYTES, zeroed after its struct rank_record, or NULL
 * if there is no room. The caller holds the lock until it has filled in and published the
 * record. */
void *arena_prepare(enum rank_record_kind kind, size_t size_bytes, enum arena_pool pool);

/* Adds the RECORD that arena_prepare() has just returned to the file, where readers see it. */
void arena_publish(const struct rank_record *record);

/* Adds a record, and returns it zeroed and published, or NULL if the file is full. This takes the
 * lock itself. */
void *arena_add(enum rank_record_kind kind, size_t size_bytes);

/* Adds a record that a report can do without, such as a histogram, and returns it zeroed and
 * published. This takes the lock itself. Returns NULL if the file is full, or if such records would
 * take more than a quarter of its room for records (a sixth, for a large one). It also
 * returns NULL if this_thread.is_busy is set, since the thread may then hold the lock already. */
void *arena_add_optional(enum rank_record_kind kind, size_t size_bytes);

/* Returns the published record after RECORD, or the first if RECORD is NULL. Returns NULL after the
 * last. */
struct rank_record *arena_next(const struct rank_record *record);

/* Returns the offset in the file of an address in the mapping. Records refer to each other by such
 * offsets. */
HOT uint32_t arena_offset(const void *record)
{
	return (uint32_t)((const char *)record - (const char *)arena);
}

/* Returns the address of OFFSET in the file. An offset of 0 gives the header, not NULL. */
HOT void *arena_at(size_t offset)
{
	return (char *)arena + offset;
}

/* Returns the call statistics that lie LINE cache lines into the file. */
HOT struct rank_call_stats *stats_at(uint32_t line)
{
	return arena_at((size_t)line * RANK_LINE_BYTES);
}

/* Returns the record of the call site that STATS is a member of. */
HOT struct rank_site *stats_site(const struct rank_call_stats *stats)
{
	return (struct rank_site *)((uintptr_t)stats - offsetof(struct rank_site, stats));
}

/* Returns whether only one thread updates STATS. The result is false for an "other" call site (see
 * enum arena_pool), which all threads share. */
HOT bool stats_is_own(const struct rank_call_stats *stats)
{
	return stats->key & ~RANK_STATS_STALE;
}
