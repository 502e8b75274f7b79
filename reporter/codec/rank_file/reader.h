/* Decodes a rank file, which is the binary file in which one MPI process has kept its statistics
 * (common/rank_file.h), into the reporter's model. The file may be of a rank that is still running
 * or was killed at any instant, and a user may have put anything into it. */
#pragma once

#include "reporter/model/run.h"

/* Decodes the rank file whose SIZE_BYTES bytes are in memory at HEADER. Returns a new run that has
 * this one rank. Its `cpus` is left 0, since the ranks of a node may share CPUs and only the caller
 * sees them all. Returns NULL if the file is damaged in any way that can be detected. */
struct run *rank_reader_parse(const struct rank_header *header, size_t size_bytes);
