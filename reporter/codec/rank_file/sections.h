/* Helps reader.c, which decodes a rank file: the binary file in which one rank has kept its
 * statistics. This code decodes the two optional sections at the file's end: the stack samples of
 * the job option `sample`, and the MPI calls recorded by `trace` (common/rank_sections.h). */
#pragma once

#include "reporter/model/run.h"

/* What the reader has learned from the rest of the file, as far as the sections need it. */
struct file_with_sections {
	const struct rank_header *header;
	size_t size_bytes;   /* of the whole file, which starts at the header */
	double tick_s;	     /* the length of a tick of the rank's clock */
	uint64_t last_ticks; /* the rank's last sign of life */
	/* The struct rank_thread of each thread. The first is the thread that initialised MPI. */
	const GPtrArray *threads;
	/* Sets NAME and LOCATION to the MPI function and the source location of the call site whose
	 * record is at OFFSET in the file. Returns false if no such record is there. The first
	 * argument must be the member `reader`. */
	bool (*read_call)(const void *reader, uint32_t offset, const char **name,
			  struct location *location);
	const void *reader;
};

/* Sets the `stacks` and the `trace` of RUN, the run that is being made from FILE. SECTIONS is the
 * record that says where the sections are. If a section is absent or damaged, its member of RUN
 * stays NULL; that does not make the rest of the file invalid. */
void rank_sections_read(struct run *run, const struct file_with_sections *file,
			const struct rank_sections *sections);
