/* Figures and names as people read them. The caller frees each result. */
#pragma once

#include "reporter/util/ranges.h"

/* TEXT with '?' for whatever a terminal would act on, or could not show. */
char *format_printable(const char *text);

/* As format_printable(), and cut to WIDTH characters at its end or at its start. */
char *format_head(const char *text, long width);
char *format_tail(const char *text, long width);

char *format_seconds(double seconds);
char *format_bytes(uint64_t bytes);
/* The least size of a class: "512 B", "1 KiB". */
char *format_size_class(unsigned class);

char *format_percent(double share);

/* At least three digits, without a unit. */
char *format_hours(double hours);

/* As Slurm spells them: 2026-01-31T14:00:00, in local time, and [D-]HH:MM:SS. */
char *format_time(double time_unix_s);
char *format_duration(double seconds);

/* "1 rank", "2 ranks". */
char *format_count(uint64_t count, const char *noun);

/* "0-3,8", with "..." for all after MAX_RANGES. */
char *format_ranges(const GArray *ranges, long max_ranges);

/* "rank 2", "ranks 0-3,8", and how many they are if some are left out. */
char *format_ranks(const GArray *ranges, long max_ranges);

/* A function's name without a C++ parameter list, cut to WIDTH at its start. */
char *format_caller(const char *caller, long width);

/* The same, whole, for a name in a flame graph. A label in parentheses stays as it is. */
char *format_flame(const char *name);

/* TEXT in lines of at most WIDTH, each after INDENT and with a newline. A longer word stays whole.
 */
char *format_wrapped(const char *text, const char *indent, long width);
