/* The samples and the trace of a rank file. A damaged one is left out, and spoils nothing else. */
#pragma once

#include "reporter/model/run.h"

/* What they need of the rest of the file. */
struct file_with_sections {
	const struct rank_header *header;
	size_t size_bytes;
	double tick_s;
	uint64_t last_ticks;	  /* the rank's last sign of life */
	const GPtrArray *threads; /* their records */
	/* Fails unless a site's record lies at OFFSET. */
	bool (*read_call)(const void *reader, uint32_t offset, const char **name,
			  struct location *location);
	const void *reader;
};

void rank_sections_read(struct run *run, const struct file_with_sections *file,
			const struct rank_sections *sections);
