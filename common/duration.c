#include "common/duration.h"

#include <stdlib.h>

#include "common/name_list.h"

bool duration_parse(const char *text, double *seconds)
{
	static const struct {
		const char *names;
		double seconds;
	} units[] = {
		{"s,sec,secs,second,seconds", 1}, {"ms", 1e-3},		  {"us", 1e-6},
		{"min,mins,minute,minutes", 60},  {"h,hour,hours", 3600},
	};
	char unit[16] = "s";
	char extra;
	char *end;
	double number = strtod(text, &end);

	if (end == text || !(number >= 0) || sscanf(end, "%15s %c", unit, &extra) > 1)
		return false;
	for (size_t i = 0; i < sizeof(units) / sizeof(*units); i++) {
		if (name_list_has(units[i].names, unit)) {
			*seconds = number * units[i].seconds;
			return true;
		}
	}
	return false;
}
