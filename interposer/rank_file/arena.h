/* The process's rank file, as memory to take records from. */
#pragma once

#include "common/message.h"
#include "common/rank_file.h"
#include "interposer/util/base.h"

/* The start of the mapping, or NULL. */
extern INTERNAL struct rank_header *arena;

/* A rank that hangs or dies while MPI starts has no file yet. These leave a trace of it in
 * DIRECTORY, which may be NULL, and take that away. */
void arena_add_starting_marker(const char *directory);
void arena_remove_starting_marker(void);

/* Keeps the job from being taken for one without MPI. */
void arena_add_excluded_marker(const char *directory);

/* Creates and maps the file in DIRECTORY, and keeps no descriptor. If the file could be created
 * but not filled, it stays, so that the report knows of the rank that it lacks. If there is
 * room for SECTION_BYTES behind the SIZE_BYTES for records, the file has RANK_HAS_SECTIONS. */
int arena_open(const char *directory, size_t size_bytes, size_t section_bytes,
	       struct message *error);

/* For a forked child: puts private memory in the file's place. */
void arena_detach(void);

/* Records are added under this lock, which the hot path never takes. */
void arena_lock(void);
void arena_unlock(void);

/* Room for each function's "other" site is held back, so that totals stay exact in a full file. */
enum arena_pool {
	ARENA_GENERAL,
	ARENA_RESERVED
};

/* Returns a zeroed record, or NULL if there is no room. Readers see it after arena_publish(). */
void *arena_prepare(enum rank_record_kind kind, size_t size_bytes, enum arena_pool pool);
void arena_publish(const struct rank_record *record);

/* Takes the lock, and returns a zeroed, published record for detail that a report can do without.
 * NULL once detail has had its share of the file. */
void *arena_add_optional(enum rank_record_kind kind, size_t size_bytes);

/* The record after RECORD, or the first if that is NULL. NULL after the last. */
struct rank_record *arena_next(const struct rank_record *record);

HOT uint32_t arena_offset(const void *record)
{
	return (uint32_t)((const char *)record - (const char *)arena);
}

HOT void *arena_at(size_t offset)
{
	return (char *)arena + offset;
}

HOT struct rank_call_stats *stats_at(uint32_t line)
{
	return arena_at((size_t)line * RANK_LINE_BYTES);
}

HOT struct rank_site *stats_site(const struct rank_call_stats *stats)
{
	return (struct rank_site *)((uintptr_t)stats - offsetof(struct rank_site, stats));
}

/* Else it is an "other" tally, which threads share. */
HOT bool stats_is_own(const struct rank_call_stats *stats)
{
	return stats->key & ~RANK_STATS_STALE;
}
