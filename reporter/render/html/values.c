#include "reporter/render/html/values.h"

#include "reporter/analysis/efficiency.h"

/* Below this, an efficiency is not just low. */
#define EFFICIENCY_POOR 0.6

json_t *lines_json(struct text_buffer *out, bool keeps_empty)
{
	g_autofree char *text = text_buffer_finish(out);
	g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
	json_t *list = json_array();

	for (char **line = lines; *line; line++)
		if (**line || keeps_empty)
			put_text(add_object(list), "line", *line);
	return list;
}

json_t *location_json(const struct location *location)
{
	return json_string_take(format_location(location, HTML_LOCATION_WIDTH));
}

json_t *rated_json(double efficiency, bool may_praise)
{
	const char *rating = efficiency < EFFICIENCY_POOR	  ? "poor"
			     : efficiency < EFFICIENCY_ACCEPTABLE ? "low"
			     : may_praise && !isnan(efficiency)	  ? "good"
								  : NULL;

	return json_pack("{so ss?}", "value", real_or_null(efficiency), "rating", rating);
}
