/* Formats numbers and names for people to read. Every function returns a new string, which the
 * caller frees with g_free(). Widths are counted in characters, not bytes. */
#pragma once

#include "reporter/util/ranges.h"

/* Returns TEXT as valid UTF-8, with '?' for each character that a terminal would act on or could
 * not show. Any text that a user controls must pass through this before it is printed. */
char *format_printable(const char *text);

/* Returns TEXT made printable. If it is longer than WIDTH, its start is kept, followed by "...".
 * The dots count towards WIDTH, which must be at least 3. */
char *format_head(const char *text, long width);

/* Returns TEXT made printable. If it is longer than WIDTH, its end is kept, after "...". The dots
 * count towards WIDTH, which must be at least 3. */
char *format_tail(const char *text, long width);

/* Formats a length of time with about three digits and a fitting unit: "12.3 ms", "1.50 s".
 * Negative times and NAN get no sensible text. */
char *format_seconds(double seconds);

/* Formats a size exactly if it is below 100,000 bytes, and else in binary units: "1.50 MiB". */
char *format_bytes(uint64_t bytes);

/* Formats the lower bound of a bucket in a histogram of message sizes: "512 B", "1 KiB". CLASS must
 * be from 1 to 40, and stands for the sizes from 2^(CLASS-1) bytes. */
char *format_size_class(unsigned class);

/* Formats a fraction as a percentage: 0.123 gives "12.3%", and NAN gives "unknown". SHARE is
 * normally from 0 to 1, but is not clamped. */
char *format_percent(double share);

/* Formats CHANGE with its sign, that many DECIMALS, and then UNIT: "+1.5%". A decrease that rounds
 * to zero gets a plus sign. */
char *format_change(double change, int decimals, const char *unit);

/* Formats HOURS without a unit, and with the decimals, up to six, that three digits need: "0.0123",
 * "1.50", "1234". */
char *format_hours(double hours);

/* Formats a moment in local time, as Slurm does: "2026-01-31T14:00:00". */
char *format_time(double time_unix_s);

/* Formats a length of time in whole seconds, as Slurm does: [D-]HH:MM:SS. */
char *format_duration(double seconds);

/* Formats COUNT and NOUN, with an "s" for the plural: "1 rank", "2 ranks". */
char *format_count(uint64_t count, const char *noun);

/* Formats a set of ranks (ranges.h) as "0-3,8". Ranges beyond the first MAX_RANGES become "...". An
 * empty set gives "". */
char *format_ranges(const GArray *ranges, long max_ranges);

/* Formats a set of ranks for a sentence: "rank 2", or "ranks 0-3,8". If it has more than MAX_RANGES
 * ranges, the result gives the total: "40 ranks (0-3,8,...)". */
char *format_ranks(const GArray *ranges, long max_ranges);

/* Returns CALLER, the name of a function, made printable and without a C++ parameter list. If the
 * rest is longer than WIDTH, its end is kept, after "...". */
char *format_caller(const char *caller, long width);

/* Returns the name of a frame in a flame graph, made printable and without a C++ parameter list. A
 * label in parentheses, such as "(callers unknown)", is kept whole. */
char *format_flame(const char *name);

/* Breaks TEXT at its spaces into lines of at most WIDTH, including INDENT. Each line starts with
 * INDENT and ends with a newline. A word that is too long for a line stays whole. */
char *format_wrapped(const char *text, const char *indent, long width);

/* Returns LINE with a newline. If it is longer than WIDTH, it is broken after a comma or a colon,
 * or failing that at a space or anywhere, and goes on further indented. Blanks at its end are
 * dropped. WIDTH must be well above the indentation. */
char *format_folded(const char *line, long width);

/* Turns the NAME of a kind of finding, or the like, into printable words: "idle_cpus" gives "Idle
 * CPUs". */
char *format_title(const char *name);

/* Splits the NAME of a frame in a flame graph into the function's own name, which it returns, and
 * the innermost class or namespace, which it puts in *SCOPE. That is NULL if there is none. Both
 * lack the arguments of templates. */
char *format_unqualified(const char *name, char **scope);
