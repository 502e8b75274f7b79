/* Parses the fields of /proc/PID/stat that we use. A rank records its own start time, and the
 * program `mpi-profile` later compares that time with what /proc says. */
#pragma once

#include <stdint.h>
#include <string.h>

/* The times are in clock ticks (_SC_CLK_TCK), and are 0 if the text lacks the field. */
struct process_stat {
	char state;		/* such as 'R', 'T' or 'Z'; 0 if the text could not be parsed */
	uint32_t parent;	/* the pid */
	uint64_t user_time;	/* the CPU time outside the kernel */
	uint64_t system_time;	/* the CPU time in the kernel */
	uint64_t children_time; /* the CPU time of the children that have been waited for */
	/* When the process started, since boot. It tells the process from a later one with the same
	 * pid. */
	uint64_t start_time;
	uint64_t resident_pages;
};

/* Returns the number at *TEXT, after any blanks, and moves *TEXT past it. Returns 0 if there is
 * none. It replaces strtoull(), which is a new symbol since glibc 2.38. */
static inline uint64_t take_number(const char **text)
{
	uint64_t number = 0;

	for (*text += strspn(*text, " \t"); **text >= '0' && **text <= '9'; ++*text)
		number = number * 10 + (uint64_t)(**text - '0');
	return number;
}

/* Returns the number after KEY in TEXT, such as /proc/PID/status, or 0 if KEY is missing. */
static inline uint64_t number_after(const char *text, const char *key)
{
	const char *at = strstr(text, key);

	if (!at)
		return 0;
	at += strlen(key);
	return take_number(&at);
}

/* Parses TEXT, the contents of /proc/PID/stat or of a thread's stat, with a final NUL. */
static inline struct process_stat process_stat_parse(const char *text)
{
	enum {
		STATE_FIELD = 3,
		PARENT_FIELD,
		USER_TIME_FIELD = 14,
		SYSTEM_TIME_FIELD,
		CHILDREN_USER_TIME_FIELD,
		CHILDREN_SYSTEM_TIME_FIELD,
		START_TIME_FIELD = 22,
		RESIDENT_PAGES_FIELD = 24
	};
	/* The second field is the program's name in parentheses, and may hold any character. */
	const char *at = strrchr(text, ')');
	struct process_stat found = {0};

	for (int field = STATE_FIELD; at && field <= RESIDENT_PAGES_FIELD && (at = strchr(at, ' '));
	     field++) {
		at++;
		if (field == STATE_FIELD)
			found.state = *at;
		else if (field == PARENT_FIELD)
			found.parent = (uint32_t)take_number(&at);
		else if (field == USER_TIME_FIELD)
			found.user_time = take_number(&at);
		else if (field == SYSTEM_TIME_FIELD)
			found.system_time = take_number(&at);
		else if (field == CHILDREN_USER_TIME_FIELD || field == CHILDREN_SYSTEM_TIME_FIELD)
			found.children_time += take_number(&at);
		else if (field == START_TIME_FIELD)
			found.start_time = take_number(&at);
		else if (field == RESIDENT_PAGES_FIELD)
			found.resident_pages = take_number(&at);
	}
	return found;
}
