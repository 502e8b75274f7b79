/* The ranks of one directory that are alive on this host, which the watcher (watch.h) polls: for
 * a suspension of the job (suspension.h), for what the ranks use (usage_sampling.h), and for their
 * progress (progress.h). */
#pragma once

#include <glib.h>

#include "reporter/pipeline/node/process.h"

struct living_rank {
	char *path;	       /* of its rank file */
	struct rank_head head; /* our copy of the start of that file */
	int fd;		       /* of that file; -1 until it is first read or written */

	/* These belong to suspension.c. */
	char *freezer_path;
	bool knows_freezer;
	bool is_suspended;

	uint64_t next_reading_ns; /* this belongs to usage_sampling.c */

	/* These belong to progress.c. */
	struct progress_signs *signs; /* from the last look, or NULL */
	uint64_t looked_ticks;
	bool is_beside_rank_zero; /* rank 0 of its run is or was on this host */
};

struct living_ranks {
	GPtrArray *ranks;   /* of struct living_rank; some may have ended since the last change */
	bool is_suspended;  /* this belongs to suspension.c */
	unsigned next_rank; /* this belongs to usage_sampling.c */
	int max_period_ms;  /* between polls; this belongs to progress.c */
	const char *directory;
	uint64_t newest_start_ns; /* when the youngest rank came out of MPI_Init */

	/* These are private. */
	GHashTable *paths;
	bool must_list;
	int64_t change_ms;
	int64_t last_poll_ms;
};

/* Returns the state for polling the ranks whose files are in DIRECTORY, which holds those of all
 * the job's steps on this node. The state is never freed, and keeps the pointer DIRECTORY, so that
 * string must stay valid. */
struct living_ranks *living_ranks_new(const char *directory);

/* Makes the next poll list the directory again. Call it when a rank file may have been created or
 * closed. */
void living_ranks_note_change(struct living_ranks *living);

/* Returns whether it is time to poll the ranks, and if so brings their list up to date. */
bool living_ranks_are_due(struct living_ranks *living);

/* Returns the milliseconds from one poll to the next. */
int living_ranks_period_ms(const struct living_ranks *living);

/* Returns the milliseconds until the next poll, from 1 to 1024. Returns -1 if there is no rank to
 * poll; none is then due before the next living_ranks_note_change(). */
int living_ranks_wait_ms(const struct living_ranks *living);

/* Takes the rank at INDEX, which has ended, off the list. The last rank takes its place. */
void living_ranks_remove(struct living_ranks *living, unsigned index);

/* Returns the time NOW on the rank's own clock. NOW must come from counter_read_pair(true). */
uint64_t living_rank_ticks(const struct living_rank *rank, struct clock_pair now);

/* Returns the length of a tick of that clock, as measured up to NOW. */
double living_rank_tick_s(const struct living_rank *rank, struct clock_pair now);

/* Reads SIZE_BYTES at OFFSET in the rank's file into BYTES. Returns whether that has succeeded. */
bool living_rank_read(struct living_rank *rank, void *bytes, size_t size_bytes, off_t offset);

/* Writes FIELD, which is a part of the rank's `head`, to its place in the rank's file. Returns
 * whether that has succeeded. */
bool living_rank_write(struct living_rank *rank, const void *field, size_t size_bytes);
