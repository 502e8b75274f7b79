/* Converts the call logs of a run (model/call_log.h) to and from the JSON of a job's part. */
#pragma once

#include "reporter/codec/record_json.h"
#include "reporter/model/call_log.h"

/* Returns LOGS, an array of struct call_log, as a new JSON array. */
json_t *call_logs_encode(const GArray *logs);

/* Returns a new array, as from call_logs_new(), with the logs in LIST. */
GArray *call_logs_decode(struct decoder *decoder, const json_t *list);
