/* Helps reader.c, which decodes a rank file, with the two optional sections at the file's end: the
 * stack samples of the job option `sample`, and the events of `trace` (common/rank_sections.h). */
#pragma once

#include "reporter/model/run.h"

/* What the reader has learned from the rest of the file, as far as the sections need it. */
struct file_with_sections {
	const struct rank_header *header;
	size_t size_bytes;   /* of the whole file, which starts at the header */
	double tick_s;	     /* the length of a tick of the rank's clock */
	uint64_t last_ticks; /* the rank's last sign of life */
	const GPtrArray
		*threads; /* the struct rank_thread of each thread; the first initialised MPI */
	/* Gives the MPI function and the location of the call site whose record is at OFFSET in the
	 * file. Returns false if no such record is there. It is to be called with `reader`. */
	bool (*read_call)(const void *reader, uint32_t offset, const char **name,
			  struct location *location);
	const void *reader;
};

/* Adds the stack samples and the trace of FILE to RUN. SECTIONS is the record that says where they
 * are. A section that is damaged is left out, and does not make the rest of the file invalid. */
void rank_sections_read(struct run *run, const struct file_with_sections *file,
			const struct rank_sections *sections);
