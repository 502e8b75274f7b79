/* Turns the options in the variable MPIP into struct mpip_settings. mpip.h explains each letter. */
#include <string.h>

#include "common/mpip_variable.h"
#include "reporter/render/mpip/mpip.h"
#include "reporter/util/error.h"

static bool parse_number(const struct mpip_option *option, double limit, double *number,
			 GError **error)
{
	g_autofree char *value = g_strndup(option->value, strcspn(option->value, MPIP_SEPARATORS));
	char *end;

	*number = g_ascii_strtod(value, &end);
	return (value[0] && !*end && *number >= 0 && *number < limit) ||
	       fail(error, "-%c in MPIP needs a number from 0 to below %g, not '%s'",
		    option->letter, limit, value);
}

bool mpip_settings_parse(struct mpip_settings *settings, const char *text, GError **error)
{
	struct mpip_option option = {.rest = text ? text : ""};
	double depth = 1;

	*settings = (struct mpip_settings){.text = text, .is_verbose = true, .has_detail = true};
	while (mpip_next_option(&option)) {
		const char word[] = {' ', '-', g_ascii_isalnum(option.letter) ? option.letter : '?',
				     '\0'};

		if ((option.letter == 'k' && !parse_number(&option, 1000, &depth, error)) ||
		    (option.letter == 't' &&
		     !parse_number(&option, 100, &settings->threshold_percent, error)))
			return false;
		if (option.letter == 'c' || option.letter == 'v') {
			settings->is_concise = true;
			settings->is_verbose = option.letter == 'v';
		}
		settings->has_detail ^= option.letter == 'd';
		settings->has_decimals |= option.letter == 'e';
		settings->has_full_paths |= option.letter == 'n';
		/* -o is not listed as ignored, because the interposer has acted on it. */
		if (!strchr("cdeknotv", option.letter))
			g_strlcat(settings->ignored, word + !settings->ignored[0],
				  sizeof(settings->ignored));
	}
	settings->depth = (unsigned)depth;
	return true;
}
