#include "reporter/render/text/diff.h"

#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/findings/findings.h"
#include "reporter/codec/json_values.h"
#include "reporter/codec/record_json.h"
#include "reporter/render/table.h"
#include "reporter/util/text_buffer.h"

enum {
	LISTED_CHANGES = 8
};

/* What is compared of a whole job. NAN where it is unknown. */
enum figure {
	RANKS,
	SECONDS,
	CORE_SECONDS,
	MPI_SHARE,
	WAIT_SHARE,
	PARALLEL,
	LOAD_BALANCE,
	COMMUNICATION,
	FIGURE_COUNT
};

static const struct {
	const char *title, *key;
} figure_names[FIGURE_COUNT] = {
	{"Ranks", "ranks"},
	{"Time", "elapsed_seconds"},
	{"Core time", "core_seconds"},
	{"Time in MPI", "mpi_share"},
	{"Waiting in collectives", "wait_share"},
	{"Parallel efficiency", "parallel"},
	{"Load balance", "load_balance"},
	{"Communication", "communication"},
};

struct figures {
	double values[FIGURE_COUNT];
};

static struct figures figures_of(const struct profile *profile)
{
	const struct run *costliest = profile_costliest_run(profile);
	struct time_sums sums = time_sums_of_profile(profile);
	struct efficiency efficiency = efficiency_of(sums);

	return (struct figures){{costliest ? (double)costliest->size : NAN, sums.span_s,
				 profile_cost_core_s(profile), efficiency.mpi_share,
				 efficiency.wait_share, efficiency.parallel,
				 efficiency.load_balance, efficiency.communication}};
}

static const char *figure_text(struct text_buffer *out, enum figure figure, double value)
{
	if (isnan(value) || figure == MPI_SHARE || figure == WAIT_SHARE)
		return percent(out, value);
	if (figure == SECONDS || figure == CORE_SECONDS)
		return seconds(out, value);
	return keep(out, g_strdup_printf("%.*f", figure == RANKS ? 0 : 3, value));
}

static const char *change_text(struct text_buffer *out, enum figure figure, double before,
			       double after)
{
	if (isnan(after - before) || (figure <= CORE_SECONDS && before <= 0))
		return "-";
	if (figure <= CORE_SECONDS)
		return keep(out, g_strdup_printf("%+.1f%%", 100 * (after / before - 1)));
	if (figure <= WAIT_SHARE)
		return keep(out, g_strdup_printf("%+.1f points", 100 * (after - before)));
	return keep(out, g_strdup_printf("%+.3f", after - before));
}

static void describe_job(struct text_buffer *out, char letter, const char *name,
			 const struct profile *profile)
{
	const struct run *costliest = profile_costliest_run(profile);
	g_autoptr(GPtrArray) findings = findings_of(profile);

	say(out, "%c: %s, %s: %s\n   Findings: %s", letter, keep(out, format_printable(name)),
	    profile_state_name(profile_state(profile)),
	    keep(out, format_head(costliest ? costliest->command : "", width(out, LOCATION_WIDTH))),
	    findings->len ? "" : "none");
	for (unsigned i = 0; i < findings->len; i++)
		say(out, "%s%s", i ? ", " : "", findings_at(findings, i)->kind);
	say(out, "\n");
}

static void list_figures(struct text_buffer *out, const struct comparison *comparison)
{
	struct figures before = figures_of(comparison->profiles[BEFORE]);
	struct figures after = figures_of(comparison->profiles[AFTER]);
	struct table *table = table_new("<Job|A|B|Change");

	for (int figure = 0; figure < FIGURE_COUNT; figure++)
		table_add_row(table, (const char *[]){
					     figure_names[figure].title,
					     figure_text(out, figure, before.values[figure]),
					     figure_text(out, figure, after.values[figure]),
					     change_text(out, figure, before.values[figure],
							 after.values[figure]),
				     });
	table_finish(table, out->text);
}

static const char *where(struct text_buffer *out, const struct change *change)
{
	const struct amount *before = &change->amounts[BEFORE];
	const struct amount *after = &change->amounts[AFTER];
	const char *location =
		keep(out, format_location(after->sites ? &after->location : &before->location,
					  width(out, LOCATION_WIDTH)));

	if (!before->sites || !after->sites)
		return keep(out, g_strconcat(location, after->sites ? " (new)" : " (gone)", NULL));
	if (before->sites > 1 || after->sites > 1)
		return keep(out,
			    g_strdup_printf("%s (%s there, were %u)", location,
					    counted(out, after->sites, "site"), before->sites));
	if (before->location.file && after->location.file &&
	    before->location.line != after->location.line)
		return keep(out,
			    g_strdup_printf("%s (was line %u)", location, before->location.line));
	return location;
}

static const char *calls(struct text_buffer *out, const struct amount *amount)
{
	bool is_whole = amount->count >= 100 || amount->count == round(amount->count);

	return keep(out, g_strdup_printf(is_whole ? "%.0f" : "%.3g", amount->count));
}

static const char *time_of(struct text_buffer *out, const struct amount *amount)
{
	return amount->sites ? marked_seconds(out, amount->seconds, amount->is_estimated) : "-";
}

static void list_changes(struct text_buffer *out, const GArray *changes, const char *headings)
{
	struct table *table = table_new(headings);

	for (unsigned i = 0; i < changes->len && (out->everything || i < LISTED_CHANGES); i++) {
		const struct change *change = &g_array_index(changes, struct change, i);
		const struct amount *amounts = change->amounts;

		table_add_row(
			table,
			(const char *[]){
				keep(out, format_printable(change->name)),
				time_of(out, &amounts[BEFORE]),
				time_of(out, &amounts[AFTER]),
				keep(out, g_strconcat(change_s(change) < 0 ? "-" : "+",
						      seconds(out, fabs(change_s(change))), NULL)),
				calls(out, &amounts[BEFORE]),
				calls(out, &amounts[AFTER]),
				where(out, change),
			});
	}
	table_finish(table, out->text);
}

char *diff_text(const struct comparison *comparison, char *const names[SIDES], bool everything)
{
	struct text_buffer out = text_buffer_new(everything);

	describe_job(&out, 'A', names[BEFORE], comparison->profiles[BEFORE]);
	describe_job(&out, 'B', names[AFTER], comparison->profiles[AFTER]);
	list_figures(&out, comparison);
	list_changes(&out, comparison->functions, "<Function|Time A|Time B|Change|Calls A|Calls B");
	list_changes(&out, comparison->sites,
		     "<Call site|Time A|Time B|Change|Calls A|Calls B|<Where");
	say(&out, "\nTimes and calls are means over ranks; the largest changes come first.\n");
	explain_marks(&out);
	if (!everything && comparison->sites->len > LISTED_CHANGES)
		say(&out, "--all lists %s.\n",
		    counted(&out, comparison->sites->len - LISTED_CHANGES, "more site"));
	return text_buffer_finish(&out);
}

static json_t *job_json(const struct profile *profile)
{
	g_autoptr(GPtrArray) findings = findings_of(profile);
	struct figures figures = figures_of(profile);
	json_t *kinds = json_array();
	json_t *object = json_pack("{ss so}", "state", profile_state_name(profile_state(profile)),
				   "findings", kinds);

	for (unsigned i = 0; i < findings->len; i++)
		json_array_append_new(kinds, json_string(findings_at(findings, i)->kind));
	for (int figure = 0; figure < FIGURE_COUNT; figure++)
		json_object_set_new(object, figure_names[figure].key,
				    figure == RANKS && figures.values[figure] > 0
					    ? json_integer((json_int_t)figures.values[figure])
					    : real_or_null(figures.values[figure]));
	return object;
}

static json_t *amount_json(const struct amount *amount, bool has_location)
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

	for (unsigned i = 0; i < changes->len; i++) {
		const struct change *change = &g_array_index(changes, struct change, i);

		/* clang-format off */
		json_array_append_new(list, json_pack("{ss so so so}",
			"name", change->name,
			"change_seconds", real_or_null(change_s(change)),
			"a", amount_json(&change->amounts[BEFORE], has_locations),
			"b", amount_json(&change->amounts[AFTER], has_locations)));
		/* clang-format on */
	}
	return list;
}

char *diff_json(const struct comparison *comparison)
{
	/* clang-format off */
	json_auto_t *root = json_pack("{so so so so}",
				      "a", job_json(comparison->profiles[BEFORE]),
				      "b", job_json(comparison->profiles[AFTER]),
				      "functions", changes_json(comparison->functions, false),
				      "sites", changes_json(comparison->sites, true));
	/* clang-format on */

	return json_dumps(root, JSON_STYLE | JSON_INDENT(2));
}
