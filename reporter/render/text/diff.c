#include "reporter/render/text/diff.h"

#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/findings/findings.h"
#include "reporter/codec/derived_json.h"
#include "reporter/codec/json_values.h"
#include "reporter/codec/record_json.h"
#include "reporter/render/table.h"
#include "reporter/render/text/budget_report.h"

enum {
	LISTED_CHANGES = 8
};

enum unit {
	UNIT_COUNT,
	UNIT_SECONDS,
	UNIT_SHARE, /* a fraction that is shown as a percentage */
	UNIT_RATIO
};

/* One figure of a whole job. */
struct figure {
	const char *title; /* in the text */
	const char *key;   /* in JSON */
	enum unit unit;
	double value; /* NAN if it is unknown */
};

#define figure_at(figures, index) (&g_array_index(figures, struct figure, index))

/* Returns the mean rank's time outside MPI, summed over the runs. */
static double mean_work_s(const struct profile *profile)
{
	double work_s = 0;

	pointers_for_each(const struct run, run, profile->runs)
		array_for_each(const struct rank, rank, run->ranks)
			work_s += rank_work_s(rank) / run->ranks->len;
	return work_s;
}

/* Returns NAN unless both jobs have done all their work. */
static double speedup_of(const struct comparison *comparison)
{
	const struct profile *const *profiles = comparison->profiles;

	if (profile_state(profiles[BEFORE]) != PROFILE_COMPLETE ||
	    profile_state(profiles[AFTER]) != PROFILE_COMPLETE)
		return NAN;
	return time_sums_of_profile(profiles[BEFORE]).duration_s /
	       time_sums_of_profile(profiles[AFTER]).duration_s;
}

/* Returns the figures that are compared, which are the same ones for every job. */
static GArray *figures_of(const struct profile *profile, const struct budget *budget)
{
	const struct run *costliest = profile_costliest_run(profile);
	struct time_sums sums = time_sums_of_profile(profile);
	struct efficiency efficiency = efficiency_of(sums);
	const struct figure figures[] = {
		{"Ranks", "ranks", UNIT_COUNT, costliest ? (double)costliest->size : NAN},
		{"Time", "elapsed_seconds", UNIT_SECONDS, sums.duration_s},
		{"Time in work", "work_seconds", UNIT_SECONDS, mean_work_s(profile)},
		{"Core time", "core_seconds", UNIT_SECONDS, budget->divided_core_s},
		{"Time in MPI", "mpi_share", UNIT_SHARE, efficiency.mpi_share},
		{"Waiting for other ranks", "wait_share", UNIT_SHARE, efficiency.wait_share},
		{"Parallel efficiency", "parallel", UNIT_RATIO, efficiency.parallel},
		{"Load balance", "load_balance", UNIT_RATIO, efficiency.load_balance},
		{"Communication", "communication", UNIT_RATIO, efficiency.communication},
	};

	return g_array_append_vals(array_new(struct figure), figures, G_N_ELEMENTS(figures));
}

static const char *figure_text(struct text_buffer *out, const struct figure *figure)
{
	if (isnan(figure->value) || figure->unit == UNIT_SHARE)
		return percent(out, figure->value);
	if (figure->unit == UNIT_SECONDS)
		return seconds(out, figure->value);
	return formatted(out, "%.*f", figure->unit == UNIT_COUNT ? 0 : 3, figure->value);
}

static const char *change_text(struct text_buffer *out, enum unit unit, double before, double after)
{
	if (isnan(after - before))
		return "-";
	if (unit == UNIT_SHARE)
		return keep(out, format_change(100 * (after - before), 1, " points"));
	if (unit == UNIT_RATIO)
		return keep(out, format_change(after - before, 3, ""));
	return before > 0 ? keep(out, format_change(100 * (after / before - 1), 1, "%")) : "-";
}

void diff_describe_job(struct text_buffer *out, char letter, const char *name,
		       const struct profile *profile, const struct budget *budget)
{
	const struct run *costliest = profile_costliest_run(profile);
	g_autoptr(GPtrArray) findings = findings_of(profile, budget);

	say(out, "%c: %s, %s: %s\n   Findings: %s", letter, printable(out, name),
	    profile_state_name(profile_state(profile)),
	    shortened(out, format_head, costliest ? costliest->command : "", LOCATION_WIDTH),
	    findings->len ? "" : "none");
	for (unsigned i = 0; i < findings->len; i++)
		say(out, "%s%s", i ? ", " : "", findings_at(findings, i)->kind);
	say(out, "\n");
}

static void add_figure_row(struct text_buffer *out, GArray *rows, const struct figure *a,
			   const struct figure *b)
{
	struct diff_row row = {a->title, figure_text(out, a), figure_text(out, b),
			       change_text(out, a->unit, a->value, b->value)};

	g_array_append_val(rows, row);
}

GArray *diff_share_rows(struct text_buffer *out, const struct budget *before,
			const struct budget *after)
{
	GArray *rows = array_new(struct diff_row);

	for (int share = 0; share < SHARE_COUNT; share++)
		if (budget_report_lists(out, before, share) ||
		    budget_report_lists(out, after, share))
			add_figure_row(out, rows,
				       &(struct figure){share_title(share), NULL, UNIT_SHARE,
							before->shares[share]},
				       &(struct figure){share_title(share), NULL, UNIT_SHARE,
							after->shares[share]});
	return rows;
}

const char *diff_budget_warning(struct text_buffer *out, const struct budget *before,
				const struct budget *after)
{
	if (before->is_allocated == after->is_allocated)
		return NULL;
	return formatted(
		out,
		"Only %c's core time is what Slurm allocated, so the two may not be comparable.",
		before->is_allocated ? 'A' : 'B');
}

GArray *diff_figure_rows(struct text_buffer *out, const struct comparison *comparison,
			 const struct budget *budget_before, const struct budget *budget_after)
{
	g_autoptr(GArray) before = figures_of(comparison->profiles[BEFORE], budget_before);
	g_autoptr(GArray) after = figures_of(comparison->profiles[AFTER], budget_after);
	GArray *rows = array_new(struct diff_row);

	for (unsigned i = 0; i < before->len; i++)
		add_figure_row(out, rows, figure_at(before, i), figure_at(after, i));
	return rows;
}

const char *diff_speedup_text(struct text_buffer *out, const struct comparison *comparison)
{
	double speedup = speedup_of(comparison);

	return isfinite(speedup)
		       ? formatted(out, "Speed-up from A to B: %.2f", speedup)
		       : "Speed-up from A to B: unknown, since it takes two complete profiles";
}

/* Frees the ROWS. NOTE follows the table, and may be NULL. */
static void list_rows(struct text_buffer *out, const char *headings, GArray *rows, const char *note)
{
	table_t *table = table_new(headings);

	array_for_each(const struct diff_row, row, rows)
		table_add_row(table, row->title, row->before, row->after, row->change);
	table_finish(table, out->text);
	g_array_unref(rows);
	if (note)
		say(out, "%s\n", note);
}

static const char *location_text(struct text_buffer *out, const struct change *change)
{
	const struct call_totals *before = &change->totals[BEFORE];
	const struct call_totals *after = &change->totals[AFTER];
	const char *location =
		shortened(out, format_location, after->sites ? &after->location : &before->location,
			  LOCATION_WIDTH);

	if (!before->sites || !after->sites)
		return formatted(out, "%s (%s)", location, after->sites ? "new" : "gone");
	if (before->sites > 1 || after->sites > 1)
		return formatted(out, "%s (%s there, were %u)", location,
				 counted(out, after->sites, "site"), before->sites);
	if (before->location.file && after->location.file &&
	    before->location.line != after->location.line)
		return formatted(out, "%s (was line %u)", location, before->location.line);
	return location;
}

/* A count is a mean over ranks, so a small one may need decimals. */
static const char *count_text(struct text_buffer *out, const struct call_totals *amount)
{
	bool is_whole = amount->count >= 100 || amount->count == round(amount->count);

	return formatted(out, is_whole ? "%.0f" : "%.3g", amount->count);
}

static const char *time_text(struct text_buffer *out, const struct call_totals *amount)
{
	return amount->sites ? marked_seconds(out, amount->seconds, amount->is_estimated) : "-";
}

struct change_texts diff_change_texts(struct text_buffer *out, const struct change *change)
{
	struct change_texts texts = {.change = formatted(out, "%s%s",
							 change_s(change) < 0 ? "-" : "+",
							 seconds(out, fabs(change_s(change)))),
				     .location = location_text(out, change)};

	for (int side = 0; side < SIDES; side++) {
		texts.times[side] = time_text(out, &change->totals[side]);
		texts.counts[side] = count_text(out, &change->totals[side]);
	}
	return texts;
}

static void list_changes(struct text_buffer *out, const GArray *changes, const char *headings)
{
	table_t *table = table_new(headings);

	for (unsigned i = 0; i < changes->len && (out->shows_all || i < LISTED_CHANGES); i++) {
		const struct change *change = &g_array_index(changes, struct change, i);
		struct change_texts texts = diff_change_texts(out, change);

		table_add_row(table, printable(out, change->name), texts.times[BEFORE],
			      texts.times[AFTER], texts.change, texts.counts[BEFORE],
			      texts.counts[AFTER], texts.location);
	}
	table_finish(table, out->text);
}

char *diff_text(const struct comparison *comparison, char *const names[SIDES], bool shows_all)
{
	g_autoptr(budget_t) before = budget_of(comparison->profiles[BEFORE]);
	g_autoptr(budget_t) after = budget_of(comparison->profiles[AFTER]);
	struct text_buffer out = text_buffer_new(shows_all);

	diff_describe_job(&out, 'A', names[BEFORE], comparison->profiles[BEFORE], before);
	diff_describe_job(&out, 'B', names[AFTER], comparison->profiles[AFTER], after);
	list_rows(&out, "<Job|A|B|Change", diff_figure_rows(&out, comparison, before, after),
		  diff_speedup_text(&out, comparison));
	list_rows(&out, "<Share of core time|A|B|Change", diff_share_rows(&out, before, after),
		  diff_budget_warning(&out, before, after));
	list_changes(&out, comparison->functions, "<Function|Time A|Time B|Change|Calls A|Calls B");
	list_changes(&out, comparison->sites,
		     "<Call site|Time A|Time B|Change|Calls A|Calls B|<Where");
	say(&out, "\n" DIFF_NOTE "\n");
	explain_marks(&out);
	if (!shows_all && comparison->sites->len > LISTED_CHANGES)
		say(&out, "--all lists %s.\n",
		    counted(&out, comparison->sites->len - LISTED_CHANGES, "more site"));
	return text_buffer_finish(&out);
}

static json_t *job_json(const struct profile *profile)
{
	g_autoptr(budget_t) budget = budget_of(profile);
	g_autoptr(GPtrArray) findings = findings_of(profile, budget);
	g_autoptr(GArray) figures = figures_of(profile, budget);
	json_t *kinds = json_array();
	json_t *object = json_pack("{ss so}", "state", profile_state_name(profile_state(profile)),
				   "findings", kinds);

	for (unsigned i = 0; i < findings->len; i++)
		json_array_append_new(kinds, json_string(findings_at(findings, i)->kind));
	array_for_each(const struct figure, figure, figures)
		json_object_set_new(object, figure->key,
				    figure->unit == UNIT_COUNT && figure->value > 0
					    ? json_integer((json_int_t)figure->value)
					    : real_or_null(figure->value));
	json_object_set_new(object, "budget", budget_json(budget));
	return object;
}

static json_t *amount_json(const struct call_totals *amount, bool has_location)
{
	json_t *object;

	if (!amount->sites)
		return json_null();
	/* clang-format off */
	object = json_pack("{so so sb so so si}",
			   "count", real_or_null(amount->count),
			   "seconds", real_or_null(amount->seconds),
			   "estimated", amount->is_estimated,
			   "wait_seconds", real_or_null(amount->wait_s),
			   "bytes", real_or_null(amount->bytes),
			   "sites", (int)amount->sites);
	/* clang-format on */
	return has_location
		       ? joined(object, record_encode(&location_record, &amount->location, false))
		       : object;
}

static json_t *changes_json(const GArray *changes, bool has_locations)
{
	json_t *list = json_array();

	array_for_each(const struct change, change, changes) {
		/* clang-format off */
		json_array_append_new(list, json_pack("{ss so so so}",
			"name", change->name,
			"change_seconds", real_or_null(change_s(change)),
			"a", amount_json(&change->totals[BEFORE], has_locations),
			"b", amount_json(&change->totals[AFTER], has_locations)));
		/* clang-format on */
	}
	return list;
}

char *diff_json(const struct comparison *comparison)
{
	/* clang-format off */
	json_auto_t *root = json_pack("{so so so so so}",
				      "speedup", real_or_null(speedup_of(comparison)),
				      "a", job_json(comparison->profiles[BEFORE]),
				      "b", job_json(comparison->profiles[AFTER]),
				      "functions", changes_json(comparison->functions, false),
				      "sites", changes_json(comparison->sites, true));
	/* clang-format on */

	return json_dumps(root, JSON_STYLE | JSON_INDENT(2));
}
