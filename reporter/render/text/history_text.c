#include "reporter/render/text/history_text.h"

#include "reporter/render/table.h"
#include "reporter/util/text_buffer.h"

/* Another share is mentioned if it has grown by this part of the job's delay. */
#define MIN_MENTIONED_GROWTH 0.15

enum {
	EXPLAINED_JOBS = 3 /* of one series: the latest */
};

static void add_row(struct text_buffer *out, table_t *table, const struct history_entry *entry)
{
	const struct past_job *job = &entry->job;

	table_add_row(table, printable(out, job->id), keep(out, format_time(job->start_unix_s)), entry->input ? entry->input : "-",
		      isnan(entry->time_s) ? "unknown" : seconds(out, entry->time_s),
		      isnan(entry->slowdown) ? "-" : keep(out, format_change(100 * (entry->slowdown - 1), 0, "%")),
		      percent(out, job->summary.mpi_share),
		      entry->is_slower > 0 ? formatted(out, "slower%s%s", entry->grown_name ? ": " : "", entry->grown_name ?: "") : job->notes ?: "");
}

const char *history_explanation(struct text_buffer *out, const struct history_entry *entry)
{
	GString *text = g_string_new(NULL);

	g_string_printf(text, "Job %s took %s, where comparable runs took %s.",
			printable(out, entry->job.id), seconds(out, entry->time_s),
			seconds(out, entry->usual_s));
	if (entry->grown_name)
		g_string_append_printf(text, " In its budget, the share \"%s\" grew by %s",
				       entry->grown_name,
				       seconds(out, entry->grown_s[entry->grown]));
	for (enum share share = 0; entry->grown_name && share < SHARE_COUNT; share++)
		if (share != entry->grown &&
		    entry->grown_s[share] >=
			    MIN_MENTIONED_GROWTH * (entry->time_s - entry->usual_s))
			g_string_append_printf(text, ", \"%s\" by %s", share_name(share),
					       seconds(out, entry->grown_s[share]));
	g_string_append_printf(text, "%s %s", entry->grown_name ? "." : "",
			       entry->differs ? entry->differences
					      : "Its build, MPI library and nodes were not new.");
	return keep(out, g_string_free(text, false));
}

const char *history_series_title(struct text_buffer *out, const struct past_job *job,
				 unsigned count)
{
	return formatted(out, "%s of %s, on %s and %s: %s",
			 shortened(out, format_head, job->summary.program, LOCATION_WIDTH / 2),
			 printable(out, job->user),
			 counted(out, (uint64_t)job->summary.ranks, "rank"),
			 counted(out, (uint64_t)job->cpus, "CPU"), counted(out, count, "job"));
}

static void describe_series(struct text_buffer *out, const struct history_entry *entries,
			    unsigned count, unsigned row_limit)
{
	table_t *table = table_new("<JobID|<Start|<Input|Time|Change|MPI|<Notes");
	unsigned first = row_limit && count > row_limit ? count - row_limit : 0;
	unsigned slower = 0;

	say(out, "%s%s\n", out->text->len ? "\n" : "",
	    history_series_title(out, &entries->job, count));
	for (unsigned i = first; i < count; i++) {
		add_row(out, table, &entries[i]);
		slower += entries[i].is_slower > 0;
	}
	table_finish(table, out->text);
	if (first)
		say(out, "--top=0 lists %s.\n", counted(out, first, "earlier job"));
	for (unsigned i = first; i < count; i++)
		if (entries[i].is_slower > 0 && (slower-- <= EXPLAINED_JOBS || !row_limit))
			say(out, "\n%s",
			    keep(out, format_wrapped(history_explanation(out, &entries[i]), "",
						     WRAP_WIDTH)));
}

char *history_text(const struct job_history *history, unsigned row_limit)
{
	const struct history_entry *entries = (const struct history_entry *)history->entries->data;
	struct text_buffer out = text_buffer_new(false);
	unsigned count = history->entries->len;
	bool has_unfit = false;

	for (unsigned first = 0, length; first < count; first += length) {
		length = job_history_series_length(history, first);
		describe_series(&out, entries + first, length, row_limit);
	}
	for (unsigned i = 0; i < count; i++)
		has_unfit |= !entries[i].input;
	say(&out, "\n");
	say_wrapped(&out, "",
		    formatted(&out, "%s%s", HISTORY_METHOD,
			      has_unfit ? " A run without a letter is partial, or was profiled by "
					  "an older version."
					: ""));
	return text_buffer_finish(&out);
}
