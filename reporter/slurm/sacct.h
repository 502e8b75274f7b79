/* Runs sacct once, and passes each row on as it arrives, so that its output never has to fit into
 * memory. history.h turns the rows into jobs. */
#pragma once

#include "reporter/analysis/past_job.h"

/* The fields of a row. */
enum sacct_field {
	SACCT_ID,
	SACCT_CLUSTER,
	SACCT_USER,
	SACCT_ACCOUNT,
	SACCT_PARTITION,
	SACCT_NAME,
	SACCT_STATE,
	SACCT_START,
	SACCT_END,
	SACCT_ELAPSED,	 /* in seconds */
	SACCT_RESOURCES, /* AllocTRES */
	SACCT_NODES,
	SACCT_SYSTEM_COMMENT,
	SACCT_ADMIN_COMMENT,
	SACCT_FIELD_COUNT
};

/* Says who receives the rows. */
struct sacct_reader {
	/* This is called for each row. FIELDS may hold any bytes, may be changed, and are valid
	 * only during the call. An empty field is "", never NULL. Start and end are in seconds
	 * since 1970, or are a word such as "Unknown" if the job has no such time. */
	void (*take_row)(char *fields[SACCT_FIELD_COUNT], void *data);
	/* Unless NULL, this is called a few times a second, with the number of rows so far. */
	void (*show_progress)(uint64_t row_count);
	void *data;	    /* passed to take_row */
	const char *advice; /* unless NULL, it is appended to the error if sacct fails */
};

/* Runs sacct with OPTIONS, which select the jobs and end with NULL, and waits without a time limit.
 * There is a row for each record of each job, and none for steps. Returns false with ERROR set if
 * sacct fails or its output cannot be parsed, which may come after some rows have been passed on.
 * If sacct succeeds but prints errors, they go to our standard error, and the result is true. */
bool sacct_read(const char *const options[], struct sacct_reader *reader, GError **error);
