/* From JSON back to a run's samples and trace. */
#pragma once

#include "reporter/codec/decoder.h"
#include "reporter/model/run.h"

/* OBJECT is the run's. */
void decode_options(struct decoder *decoder, const json_t *object, struct run *run);
