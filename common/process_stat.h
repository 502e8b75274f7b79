/* Parses the fields of /proc/PID/stat that tell whether a rank still lives and whether it is
 * stopped. A rank records its own start time, and the program `mpi-profile` later compares that
 * time with what /proc says. */
#pragma once

#include <stdint.h>
#include <string.h>

struct process_stat {
	char state; /* such as 'R', 'T' or 'Z'; 0 if the text could not be parsed */
	/* When the process started, in clock ticks (_SC_CLK_TCK) since boot, or 0 if the text lacks
	 * the field. It tells the process from a later one with the same pid. */
	uint64_t start_time;
};

/* Parses TEXT, the contents of /proc/PID/stat with a final NUL. */
static inline struct process_stat process_stat_parse(const char *text)
{
	enum {
		STATE_FIELD = 3,
		START_TIME_FIELD = 22
	};
	/* The second field is the program's name in parentheses, and may hold any character. */
	const char *at = strrchr(text, ')');
	struct process_stat found = {0};

	for (int field = STATE_FIELD - 1; at && *at; at++) {
		if (*at == ' ')
			field++;
		else if (field == STATE_FIELD)
			found.state = *at;
		else if (field == START_TIME_FIELD)
			found.start_time = found.start_time * 10 + (uint64_t)(*at - '0');
	}
	return found;
}
