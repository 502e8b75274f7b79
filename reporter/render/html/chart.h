/* Builds the values of the template chart.html, which draws all the pages' charts. A chart has
 * columns of equal width, with bars and levels in them, or dots and lines. Each column and each dot
 * has a title, which says its values in words. An X is a share of the chart's width, a Y or a VALUE
 * is in the unit of its scale, and a CLASS names a colour in the style sheet. */
#pragma once

#include "reporter/render/html/values.h"

/* Where a label stands in the stretch of the axis that it has, and so what it names. */
enum label_anchor {
	LABEL_AT_START,
	LABEL_IN_MIDDLE,
	LABEL_AT_END
};

struct chart {
	json_t *values;
	struct text_buffer texts; /* for the caller's temporary strings too */
	/* The rest is private. */
	double min, max;
	bool is_logarithmic;
	json_t *parts, *points; /* of the latest column, and of the latest line */
	double stacked;
	GPtrArray *column_names;
};

/* Returns an empty chart, whose linear scale runs from 0 to a round number of at least MAX. FILTER
 * (template.h) formats its ticks. DESCRIPTION is for those who cannot see the chart. */
struct chart chart_new(const char *description, double max, const char *filter);

/* Gives the empty CHART a logarithmic scale that covers MIN to MAX, which are above 0. */
void chart_use_log_scale(struct chart *chart, double min, double max);

/* Returns the values, and frees all else. */
json_t *chart_finish(struct chart *chart);

void chart_add_legend(struct chart *chart, const char *class, const char *text);

/* Shades the efficiencies that are acceptable. */
void chart_shade_acceptable(struct chart *chart);

/* Adds a column, which NAME may label. The next four functions draw in it. A NAN draws nothing. */
void chart_add_column(struct chart *chart, const char *name, const char *title);

/* Draws a line between this column and the one before. */
void chart_start_group(struct chart *chart);

/* Draws a bar on top of those that were stacked before. */
void chart_stack(struct chart *chart, const char *class, double value);

void chart_add_range(struct chart *chart, const char *class, double low, double high);

/* Draws a level line or, with a DIAMETER from 0 to 1, a bubble. TITLE may be NULL. */
void chart_add_level(struct chart *chart, double value, double diameter, const char *title);

void chart_add_dot(struct chart *chart, const char *class, double x, double y, const char *title);

/* Starts a line, to which chart_extend_line() adds the points. */
void chart_add_line(struct chart *chart, const char *class);
void chart_extend_line(struct chart *chart, double x, double y);

/* Puts TEXT in the ROW of labels beneath the chart, counted from 1, between two values of X. */
void chart_add_label(struct chart *chart, int row, double from, double to, enum label_anchor anchor,
		     const char *text);

/* Fills the first row of labels with the names of all the columns, if they fit a narrow screen, or
 * else of evenly spaced ones. ANCHOR says whether the first or the last is among those. */
void chart_label_columns(struct chart *chart, enum label_anchor anchor);

/* Returns NUMBER as the filter of that name (template.h) formats it, as a temporary string of OUT.
 */
const char *filtered(struct text_buffer *out, double number, const char *filter);
