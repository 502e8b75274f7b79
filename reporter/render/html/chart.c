#include "reporter/render/html/chart.h"

#include "reporter/analysis/efficiency.h"
#include "reporter/render/html/template.h"

enum {
	MAX_STEPS = 5,	   /* between the ticks of a scale */
	LABEL_ROOM = 48,   /* the characters that fit beneath a chart on a narrow screen */
	MAX_LABEL_ROOM = 8 /* a longer label is broken into lines */
};

const char *filtered(struct text_buffer *out, double number, const char *filter)
{
	return keep(out, template_format(number, filter));
}

/* Returns the least of 1, 2 and 5 times a power of ten that is at least LEAST. */
static double round_step(double least)
{
	double power = pow(10, floor(log10(least)));
	double factor = least / power * (1 - 1e-9);

	return power * (factor <= 1 ? 1 : factor <= 2 ? 2 : factor <= 5 ? 5 : 10);
}

struct chart chart_new(const char *description, double max, const char *filter)
{
	struct chart chart = {json_pack("{ss s[] s[] s[] s[] s[] sn}", "description", description,
					"legend", "columns", "lines", "dots", "labels",
					"acceptable"),
			      text_buffer_new(false), .column_names = g_ptr_array_new()};
	bool is_usable = max > 1e-12 && isfinite(max);
	double least = (is_usable ? max : 1) / MAX_STEPS;
	double step = round_step(strcmp(filter, "count") == 0 ? MAX(least, 1) : least);
	int steps = (int)ceil(least * MAX_STEPS / step - 1e-9);
	json_t *ticks = put_list(chart.values, "ticks");

	chart.max = steps * step;
	for (int i = steps; i >= 0; i--)
		put_text(add_object(ticks), "text",
			 i ? filtered(&chart.texts, i * step, filter) : "0");
	put_number(chart.values, "steps", steps);
	return chart;
}

void chart_use_log_scale(struct chart *chart, double min, double max)
{
	json_t *ticks = put_list(chart->values, "ticks");
	double doublings = MAX(ceil(log2(max) - 1e-9) - floor(log2(min)), 1);
	double step = ceil(doublings / MAX_STEPS);
	int steps = (int)ceil(doublings / step);

	chart->is_logarithmic = true;
	chart->min = floor(log2(min));
	chart->max = chart->min + steps * step;
	for (int i = steps; i >= 0; i--)
		put_text(add_object(ticks), "text",
			 formatted(&chart->texts, "%g", exp2(chart->min + i * step)));
	put_number(chart->values, "steps", steps);
}

json_t *chart_finish(struct chart *chart)
{
	g_ptr_array_unref(chart->column_names);
	g_free(text_buffer_finish(&chart->texts));
	return chart->values;
}

static json_t *add_item(struct chart *chart, const char *list, const char *class)
{
	json_t *item = add_object(json_object_get(chart->values, list));

	put_text(item, "class", class);
	return item;
}

/* Puts the share of the chart's height at which VALUE lies. Four decimals are finer than a pixel.
 */
static void put_height(const struct chart *chart, json_t *object, const char *key, double value)
{
	double share = ((chart->is_logarithmic ? log2(value) : value) - chart->min) /
		       (chart->max - chart->min);

	put_number(object, key, round(1e4 * CLAMP(share, 0, 1)) / 1e4);
}

void chart_add_legend(struct chart *chart, const char *class, const char *text)
{
	put_text(add_item(chart, "legend", class), "text", text);
}

void chart_shade_acceptable(struct chart *chart)
{
	put_height(chart, chart->values, "acceptable", EFFICIENCY_ACCEPTABLE);
	chart_add_legend(chart, "acceptable", "acceptable");
}

void chart_add_column(struct chart *chart, const char *name, const char *title)
{
	json_t *column = add_item(chart, "columns", NULL);

	put_text(column, "title", title);
	chart->parts = put_list(column, "parts");
	chart->stacked = 0;
	g_ptr_array_add(chart->column_names, (char *)printable(&chart->texts, name));
}

void chart_start_group(struct chart *chart)
{
	put_flag(json_array_get(json_object_get(chart->values, "columns"),
				chart->column_names->len - 1),
		 "starts_group", true);
}

static json_t *add_part(struct chart *chart, const char *class, double low, double high)
{
	json_t *part = add_object(chart->parts);

	put_text(part, "class", class);
	put_height(chart, part, "low", low);
	put_height(chart, part, "high", high);
	return part;
}

void chart_add_range(struct chart *chart, const char *class, double low, double high)
{
	if (high > low)
		add_part(chart, class, low, high);
}

void chart_stack(struct chart *chart, const char *class, double value)
{
	chart_add_range(chart, class, chart->stacked, chart->stacked + value);
	chart->stacked += value > 0 ? value : 0;
}

void chart_add_level(struct chart *chart, double value, double diameter, const char *title)
{
	json_t *part;

	if (isnan(value))
		return;
	part = add_part(chart, diameter > 0 ? "bubble" : "mean", value, value);
	put_number(part, "diameter", diameter);
	put_text(part, "own_title", title);
}

void chart_add_dot(struct chart *chart, const char *class, double x, double y, const char *title)
{
	json_t *dot = add_item(chart, "dots", class);

	put_number(dot, "x", x);
	put_height(chart, dot, "y", y);
	put_text(dot, "title", title);
}

void chart_add_line(struct chart *chart, const char *class)
{
	chart->points = put_list(add_item(chart, "lines", class), "points");
}

void chart_extend_line(struct chart *chart, double x, double y)
{
	json_t *point = add_object(chart->points);

	put_number(point, "x", x);
	put_height(chart, point, "y", y);
}

void chart_add_label(struct chart *chart, int row, double from, double to, enum label_anchor anchor,
		     const char *text)
{
	static const char *const classes[] = {"at-start", "in-middle", "at-end"};
	json_t *label = add_item(chart, "labels", classes[anchor]);

	put_number(label, "row", row);
	put_number(label, "from", from);
	put_number(label, "to", to);
	put_text(label, "text", text);
}

void chart_label_columns(struct chart *chart, enum label_anchor anchor)
{
	unsigned count = chart->column_names->len;
	size_t room = 1;
	unsigned stride;

	pointers_for_each(const char, name, chart->column_names)
		room = MAX(room, MIN(strlen(name), MAX_LABEL_ROOM) + 2);
	stride = (unsigned)ceil((double)count / floor((double)LABEL_ROOM / (double)room));
	for (unsigned done = 0; done < count; done += stride) {
		unsigned length = MIN(stride, count - done);
		unsigned first = anchor == LABEL_AT_END ? count - done - length : done;
		unsigned named = anchor == LABEL_AT_END ? count - done - 1 : done;

		if (4 * length >= 3 * stride)
			chart_add_label(chart, 1, (double)first / count,
					(double)(first + length) / count,
					stride == 1 ? LABEL_IN_MIDDLE : anchor,
					chart->column_names->pdata[named]);
	}
}
