/* Stores the trace events of one rank as a single string of the profile's JSON, with one row of
 * packed.h's format for each event. */
#pragma once

#include "reporter/model/trace.h"

/* Returns EVENTS, an array of struct trace_event, as a string that the caller frees. */
char *packed_events_encode(const GArray *events);

/* Appends the events in TEXT to EVENTS. Returns false if TEXT is NULL or cut short. The events'
 * values are not checked, so the caller must not trust them. */
bool packed_events_decode(const char *text, GArray *events);
