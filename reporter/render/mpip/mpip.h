/* The report of mpiP 3.5, for the scripts that read it: docs/user/mpip.md says what differs. */
#pragma once

#include <stdio.h>

#include "reporter/model/run.h"

struct mpip_settings {
	const char *text; /* MPIP, or NULL */
	bool is_verbose, is_concise;
	bool has_detail;
	bool has_full_paths;
	bool has_decimals; /* in the place of significant digits */
	unsigned depth;
	double threshold_percent;
	char ignored[64]; /* such as "-y -p" */
};

/* TEXT may be NULL, and must outlive the settings. Fails for a bad value of -k or -t. */
bool mpip_settings_parse(struct mpip_settings *settings, const char *text, GError **error);

/* RUN is sorted. */
void mpip_print(FILE *to, const struct run *run, const struct mpip_settings *settings);
