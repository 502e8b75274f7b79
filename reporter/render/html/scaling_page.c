#include "reporter/render/html/scaling_page.h"

#include "reporter/render/html/chart.h"
#include "reporter/render/html/template.h"
#include "reporter/render/text/scaling_report.h"

/* Shares of a chart's width. A label stands to the left of its size. */
#define LEFT_MARGIN 0.12
#define RIGHT_MARGIN 0.03
#define MIN_LABEL_WIDTH 0.11

/* Sizes lie on a logarithmic axis. */
static double x_of(const struct scaling *scaling, const struct scaled_job *job)
{
	double base = scaling_job(scaling, 0)->size;

	return LEFT_MARGIN + (1 - LEFT_MARGIN - RIGHT_MARGIN) * log(job->size / base) /
				     log(scaling->largest->size / base);
}

static double speedup_of(const struct scaled_job *job)
{
	return job->speedup;
}

static double efficiency_of_job(const struct scaled_job *job)
{
	return job->efficiency;
}

static double time_s_of(const struct scaled_job *job)
{
	return job->elapsed_s;
}

static double max_of(const struct scaling *scaling, double (*figure)(const struct scaled_job *))
{
	double max = 0;

	array_for_each(const struct scaled_job, job, scaling->jobs)
		max = fmax(max, figure(job));
	return max;
}

/* The largest size always gets a label. */
static void label_sizes(struct chart *chart, const struct scaling *scaling)
{
	const struct scaled_job *labelled = scaling->largest;

	for (unsigned i = scaling->jobs->len + 1; i-- > 0;) {
		double from = i ? x_of(scaling, scaling_job(scaling, i - 1)) : 0;

		if (x_of(scaling, labelled) - from < MIN_LABEL_WIDTH)
			continue;
		chart_add_label(chart, 1, from, x_of(scaling, labelled), LABEL_AT_END,
				decimal(&chart->texts, labelled->size));
		labelled = scaling_job(scaling, i ? i - 1 : 0);
	}
	chart_add_label(chart, 2, 0, 1, LABEL_IN_MIDDLE,
			scaling->sizes_are_ranks ? "ranks" : "CPUs");
}

/* Draws FIGURE for each job, and finishes CHART. */
static json_t *plot(struct chart *chart, const struct scaling *scaling,
		    double (*figure)(const struct scaled_job *))
{
	struct text_buffer *out = &chart->texts;

	chart_add_line(chart, "measured");
	array_for_each(const struct scaled_job, job, scaling->jobs) {
		chart_extend_line(chart, x_of(scaling, job), figure(job));
		chart_add_dot(chart, "measured", x_of(scaling, job), figure(job),
			      formatted(out, "%s on %s: %s, speed-up %.2f, efficiency %s",
					printable(out, job->name),
					scaling_size_text(out, scaling, job),
					seconds(out, job->elapsed_s), job->speedup,
					percent(out, job->efficiency)));
	}
	chart_add_legend(chart, "measured", "measured");
	label_sizes(chart, scaling);
	return chart_finish(chart);
}

static void draw_perfect(struct chart *chart, const struct scaling *scaling,
			 double (*figure)(const struct scaled_job *), bool is_time)
{
	chart_add_line(chart, "reference");
	array_for_each(const struct scaled_job, job, scaling->jobs)
		chart_extend_line(chart, x_of(scaling, job),
				  is_time ? figure(job) * job->efficiency
					  : figure(job) / job->efficiency);
	chart_add_legend(chart, "reference", "perfect scaling");
}

static json_t *speedup_chart(const struct scaling *scaling)
{
	struct chart chart = chart_new("Speed-up against size", 1, "ratio");
	double min = 1;

	array_for_each(const struct scaled_job, job, scaling->jobs)
		min = fmin(min, job->speedup);
	chart_use_log_scale(&chart, min,
			    fmax(max_of(scaling, speedup_of),
				 scaling->largest->size / scaling_job(scaling, 0)->size));
	draw_perfect(&chart, scaling, speedup_of, false);
	return plot(&chart, scaling, speedup_of);
}

static json_t *efficiency_chart(const struct scaling *scaling)
{
	struct chart chart =
		chart_new("Efficiency against size", max_of(scaling, efficiency_of_job), "percent");

	chart_shade_acceptable(&chart);
	return plot(&chart, scaling, efficiency_of_job);
}

static json_t *time_chart(const struct scaling *scaling)
{
	struct chart chart = chart_new("Time against size", max_of(scaling, time_s_of), "seconds");

	draw_perfect(&chart, scaling, time_s_of, true);
	return plot(&chart, scaling, time_s_of);
}

/* Returns by what the times of JOB are multiplied so that perfect scaling would keep them the same.
 */
static double weight_of(const struct scaling *scaling, const struct scaled_job *job)
{
	return scaling->is_weak ? 1 : job->size;
}

static json_t *parts_chart(const struct scaling *scaling)
{
	double max_s = 0;
	struct chart chart;
	struct text_buffer *out = &chart.texts;

	array_for_each(const struct scaled_job, job, scaling->jobs)
		max_s = fmax(max_s, job->elapsed_s * weight_of(scaling, job));
	chart = chart_new("Where the time goes at each size", max_s, "seconds");
	array_for_each(const struct scaled_job, job, scaling->jobs) {
		const char *title = formatted(out, "%s on %s", printable(out, job->name),
					      scaling_size_text(out, scaling, job));

		for (int part = 0; part < PART_COUNT; part++)
			title = formatted(
				out, "%s%s %s %s", title, part ? "," : ":", time_part_name(part),
				seconds(out, job->parts_s[part] * weight_of(scaling, job)));
		chart_add_column(&chart, decimal(out, job->size), title);
		for (int part = 0; part < PART_COUNT; part++)
			chart_stack(&chart, time_part_name(part),
				    job->parts_s[part] * weight_of(scaling, job));
	}
	for (int part = 0; part < PART_COUNT; part++)
		chart_add_legend(&chart, time_part_name(part), time_part_name(part));
	chart_label_columns(&chart, LABEL_AT_END);
	return chart_finish(&chart);
}

static void add_chart(json_t *charts, const char *id, const char *heading, json_t *chart)
{
	list_add(charts, json_pack("{ss ss so}", "id", id, "heading", heading, "chart", chart));
}

void scaling_page_print(FILE *to, const struct scaling *scaling)
{
	struct text_buffer out = text_buffer_new(false);
	g_autoptr(GPtrArray) conclusions = scaling_conclusions(&out, scaling);
	json_auto_t *values = json_object();
	json_t *charts = put_list(values, "charts");
	json_t *jobs = put_list(values, "jobs");

	add_chart(charts, "speedup", "Speed-up", speedup_chart(scaling));
	add_chart(charts, "efficiency", "Efficiency", efficiency_chart(scaling));
	add_chart(charts, "time", "Time", time_chart(scaling));
	add_chart(charts, "parts",
		  scaling->is_weak ? "The mean rank's time, which should not grow"
				   : "Time multiplied by size, which should not grow",
		  parts_chart(scaling));
	array_for_each(const struct scaled_job, job, scaling->jobs)
		list_add(jobs, scaling_job_json(job));
	pointers_for_each(const char, paragraph, conclusions)
		say(&out, "%s\n", paragraph);
	put_text(values, "page_title", scaling_title(&out, scaling));
	put_text(values, "assumption", scaling_assumption(&out, scaling));
	put_value(values, "conclusions", lines_json(&out, false));
	template_print(to, "scaling.html", values);
}
