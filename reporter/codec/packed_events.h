/* A rank's events as packed rows. */
#pragma once

#include "reporter/model/trace.h"

char *packed_events_encode(const GArray *events);

/* Appends to EVENTS, and fails if TEXT is cut short. Nothing vouches for their values. */
bool packed_events_decode(const char *text, GArray *events);
