/* Prints messages of one line each on standard error, after "mpi-profile: ". Control characters
 * become '?', so that a user's text cannot act on the terminal or forge a line. */
#pragma once

#include <glib.h>

/* Prints a formatted message. The format may hold %m. */
G_GNUC_PRINTF(1, 2) void log_note(const char *format, ...);

/* Prints the message of ERROR. It puts "error: " in front, unless the code is
 * REPORTER_ERROR_NO_PROFILE. */
void log_error(const GError *error);

/* Points standard error at /dev/null, which releases a parent that waits for it to be closed. Later
 * messages go to syslog. */
void log_detach(void);
