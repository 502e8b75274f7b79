/* Finds the records of a rank file, the file in which one rank keeps its statistics. Records refer
 * to each other by offsets, which a damaged or forged file may have wrong. */
#pragma once

#include <string.h>

#include "common/rank_file.h"
#include "reporter/model/run.h"

#define is_terminated(array) (memchr(array, '\0', sizeof(array)) != NULL)

struct rank_records {
	const struct rank_header *header;
	/* The kind of record that starts at each cache line, or 0. */
	uint16_t kind_at[RANK_FILE_MAX_BYTES / RANK_LINE_BYTES];
};

/* Fills the zeroed RECORDS from the file that begins with HEADER, which must have been checked.
 * Returns false if a record is damaged. */
bool rank_records_index(struct rank_records *records, const struct rank_header *header);

/* Returns the record at OFFSET, or NULL if none of that KIND starts there. */
const void *rank_record_at(const struct rank_records *records, uint32_t offset, uint16_t kind);

/* These set LOCATION, and return false if the file is damaged. */
bool rank_frame_read(const struct rank_records *records, struct rank_frame frame,
		     struct location *location);
bool rank_site_read_location(const struct rank_records *records, const struct rank_site *site,
			     struct location *location);
