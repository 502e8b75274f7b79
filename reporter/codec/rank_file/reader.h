/* Decodes a rank file, which is the binary file in which one MPI process has kept its statistics
 * (common/rank_file.h), into the structs of reporter/model. The file may be of a rank that is still
 * running or was killed at any instant, and a user may have put anything into it. */
#pragma once

#include "reporter/model/run.h"

/* Decodes the rank file whose SIZE_BYTES bytes are in memory at HEADER. Returns a new run (an
 * MPI_COMM_WORLD) that has only this one rank, which the caller frees with run_free(). The run does
 * not point into the file's bytes. Its `cpus` is left 0, since the ranks of a node may share CPUs
 * and only the caller sees them all. Returns NULL, and logs nothing, if the file is of another
 * version or is detectably damaged. Damaged stack samples or trace events are merely left out. */
struct run *rank_reader_parse(const struct rank_header *header, size_t size_bytes);
