#include "common/job_options.h"

#include <stdlib.h>
#include <strings.h>

#include "common/duration.h"
#include "common/name_list.h"
#include "common/rank_file.h"

#define VALID_OPTIONS                                                                              \
	"valid options are depth=N (1 to 16), paused, sample and trace, and also regions, "        \
	"report, stall=TIME and cancel"

enum {
	MAX_LIST_BYTES = 256,
	MIN_STALL_S = 1,
	MAX_STALL_S = 7 * 24 * 3600
};

/* The options that take no value, in canonical order. */
static const char *const switches[] = {JOB_OPTION_CANCEL, JOB_OPTION_PAUSED, JOB_OPTION_REGIONS,
				       JOB_OPTION_REPORT, JOB_OPTION_SAMPLE, JOB_OPTION_TRACE};
enum {
	SWITCH_COUNT = sizeof(switches) / sizeof(switches[0])
};

struct options {
	long depth;	/* 0 if not given */
	double stall_s; /* 0 if not given */
	bool needs_stall_time;
	bool switched_on[SWITCH_COUNT];
};

int job_options_parse_stall(const char *name, const char *text, double *stall_s,
			    struct error_text *error)
{
	double time_s;

	if (!duration_parse(text, &time_s))
		return error_printf(error, "%s must be a time, such as 30s, 10min or 2h, not '%s'",
				    name, text);
	if (time_s < MIN_STALL_S || time_s > MAX_STALL_S)
		return error_printf(error, "%s must be a time from 1s to 168h, not '%s'", name,
				    text);
	*stall_s = time_s;
	return 0;
}

static int parse_option(const char *word, struct options *options, struct error_text *error)
{
	static const char depth[] = JOB_OPTION_DEPTH;
	static const char stall[] = JOB_OPTION_STALL;

	if (strncasecmp(word, depth, strlen(depth)) == 0) {
		char *end;

		options->depth = strtol(word + strlen(depth), &end, 10);
		if (*end || options->depth < 1 || options->depth > RANK_MAX_DEPTH)
			return error_printf(error, "bad value in '%s'; " VALID_OPTIONS, word);
		return 0;
	}
	if (strncasecmp(word, stall, strlen(stall)) == 0)
		return job_options_parse_stall("stall", word + strlen(stall), &options->stall_s,
					       error);
	options->needs_stall_time |= name_list_has("stall," JOB_OPTION_CANCEL, word);
	if (strcasecmp(word, "stall") == 0)
		return 0;
	for (size_t i = 0; i < SWITCH_COUNT; i++) {
		if (strcasecmp(word, switches[i]) == 0) {
			options->switched_on[i] = true;
			return 0;
		}
	}
	return error_printf(error, "unknown option '%s'; " VALID_OPTIONS, word);
}

static void format_options(const struct options *options, char text[JOB_OPTIONS_BYTES])
{
	int length = 0;

	text[0] = '\0';
	if (options->depth)
		length = snprintf(text, JOB_OPTIONS_BYTES, JOB_OPTION_DEPTH "%ld", options->depth);
	if (options->stall_s > 0)
		length += snprintf(text + length, JOB_OPTIONS_BYTES - length,
				   "%s" JOB_OPTION_STALL "%.0fms", length ? "," : "",
				   1000 * options->stall_s);
	for (size_t i = 0; i < SWITCH_COUNT; i++)
		if (options->switched_on[i])
			length += snprintf(text + length, JOB_OPTIONS_BYTES - length, "%s%s",
					   length ? "," : "", switches[i]);
}

int job_options_parse(const char *list, double usual_stall_s, char options[JOB_OPTIONS_BYTES],
		      struct error_text *error)
{
	struct options parsed = {0};
	char words[MAX_LIST_BYTES + 1];
	size_t length = 0;
	char *rest;

	if (strlen(list) > MAX_LIST_BYTES)
		return error_printf(error, "the options are longer than %d bytes; " VALID_OPTIONS,
				    MAX_LIST_BYTES);
	/* An error may quote an option, so whatever is not printable ASCII becomes '?'. */
	for (const char *c = list; *c; c++)
		if (!strchr(" \t\r\n", *c))
			words[length++] = (char)(*c > ' ' && *c <= '~' ? *c : '?');
	words[length] = '\0';

	for (char *word = strtok_r(words, ",", &rest); word; word = strtok_r(NULL, ",", &rest))
		if (parse_option(word, &parsed, error) < 0)
			return -1;
	if (parsed.needs_stall_time && parsed.stall_s == 0) {
		if (usual_stall_s == 0)
			return error_printf(
				error, "stall and cancel need a time, as in stall=10min,cancel, "
				       "since this site has set no StallTime");
		parsed.stall_s = usual_stall_s;
	}
	format_options(&parsed, options);
	return 0;
}

void job_options_deny(char options[JOB_OPTIONS_BYTES], const char *denied,
		      char removed[JOB_OPTIONS_BYTES])
{
	struct options by_denial[2] = {0}; /* the allowed options, and the denied ones */
	struct error_text ignored;
	char *rest;

	for (char *word = strtok_r(options, ",", &rest); word; word = strtok_r(NULL, ",", &rest)) {
		char name[JOB_OPTIONS_BYTES];

		snprintf(name, sizeof(name), "%.*s", (int)strcspn(word, "="), word);
		parse_option(word, &by_denial[name_list_has(denied, name)], &ignored);
	}
	format_options(&by_denial[0], options);
	format_options(&by_denial[1], removed);
}
