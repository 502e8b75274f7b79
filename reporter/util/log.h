/* Messages, one line each, on standard error. Users' text in them stays text. */
#pragma once

#include <glib.h>

G_GNUC_PRINTF(1, 2) void log_note(const char *format, ...);

/* Says "error:" first, unless the error only means that there is no profile. */
void log_error(const GError *error);

/* Closes standard error. Later messages go to syslog. */
void log_detach(void);
