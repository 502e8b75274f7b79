/* From one rank file to the model. */
#pragma once

#include "common/rank_file.h"
#include "reporter/model/run.h"

/* Returns a run of the one rank in the file whose SIZE_BYTES lie at HEADER, with no CPUs yet.
 * Returns NULL if the file is damaged in any way that can be told. */
struct run *rank_reader_parse(const struct rank_header *header, size_t size_bytes);
