/* One call of sacct, whose rows are handed on as they come. */
#pragma once

#include "reporter/analysis/past_job.h"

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
	SACCT_ELAPSED,
	SACCT_RESOURCES,
	SACCT_SYSTEM_COMMENT,
	SACCT_ADMIN_COMMENT,
	SACCT_FIELD_COUNT
};

struct sacct_reader {
	/* FIELDS hold any bytes, and may be changed. Times are in seconds since 1970. */
	void (*take_row)(char *fields[SACCT_FIELD_COUNT], void *data);
	/* May be NULL. Called a few times a second. */
	void (*show_progress)(uint64_t row_count);
	void *data;
	const char *advice; /* unless NULL, it ends the message if sacct fails */
};

/* OPTIONS select the jobs. There is a row for each attempt of each, and none for steps. */
bool sacct_read(const char *const options[], struct sacct_reader *reader, GError **error);
