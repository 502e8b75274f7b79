/* The rules of layout that the HTML pages share. */
#pragma once

#include <stdbool.h>

enum {
	HTML_LOCATION_WIDTH = 90, /* the characters to which a location or function is cut */
	MAX_LABELS = 4		  /* under the columns of a chart */
};

/* Returns whether COLUMN, counted from 0, gets a label in a chart of COUNT columns. COUNT must not
 * be 0. The labels are evenly spaced. Each takes a fifth of the chart's width, so none starts in
 * the last fifth. */
static inline bool column_has_label(unsigned column, unsigned count)
{
	return column % ((count + MAX_LABELS - 1) / MAX_LABELS) == 0 && 5 * column <= 4 * count;
}
