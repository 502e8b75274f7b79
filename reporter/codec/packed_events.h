/* Stores the events of one rank, which are the MPI calls that the job option `trace` has recorded,
 * as a single string in the JSON of the job's profile. Each event is one row of integers,
 * compressed as packed.h describes. */
#pragma once

#include "reporter/model/trace.h"

/* Returns EVENTS, an array of struct trace_event, as a string that the caller frees with
 * g_free(). */
char *packed_events_encode(const GArray *events);

/* Appends the events in TEXT to EVENTS. Returns false, and appends nothing, if TEXT is NULL or ends
 * within an event. The events' values are not checked, so the caller must not trust them. */
bool packed_events_decode(const char *text, GArray *events);
