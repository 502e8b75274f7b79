#include "reporter/render/text/scaling_report.h"

#include "reporter/codec/json_values.h"
#include "reporter/render/table.h"
#include "reporter/util/text_buffer.h"

enum {
	NAME_WIDTH = 16
};

const char *scaling_size_text(struct text_buffer *out, const struct scaling *scaling,
			      const struct scaled_job *job)
{
	return counted(out, (uint64_t)job->size, scaling->sizes_are_ranks ? "rank" : "CPU");
}

static const char *explain_work(struct text_buffer *out, const struct scaling *scaling)
{
	const struct call_site *site = scaling->repeated_before;

	if (scaling->is_weak)
		return "a rank's own work, which grows with the job. The ranks may each do "
		       "something for all the others, or compete for the memory's bandwidth.";
	return formatted(
		out,
		"work that does not shrink. About %s of it is repeated by every rank, however many "
		"there are%s. A single job's report counts that as useful. Ranks that compete for "
		"the memory's bandwidth look the same.",
		seconds(out, scaling->repeated_s),
		site ? formatted(out, ", above all before the %s at %s", printable(out, site->name),
				 shortened(out, format_location, &site->location, LOCATION_WIDTH))
		     : "");
}

static const char *explain_limit(struct text_buffer *out, const struct scaling *scaling)
{
	static const char *const causes[] = {
		[PART_WAITING] = "waiting for other ranks, as for a serial phase or uneven work.",
		[PART_TRANSFER] = "the transfer of messages.",
		[PART_FILES] = "reading and writing files.",
		[PART_STARVED] = "a lack of CPUs: ranks were ready to run, and had none.",
	};
	const struct scaled_job *largest = scaling->largest;
	double lost_s = largest->elapsed_s * (1 - largest->efficiency);

	if (scaling->limit == PART_COUNT)
		return formatted(out, "Nothing stops the scaling up to %s.",
				 scaling_size_text(out, scaling, largest));
	return formatted(
		out,
		"On %s, a run takes %s longer than with perfect scaling, and %.0f%% of that goes "
		"into %s%s",
		scaling_size_text(out, scaling, largest), seconds(out, lost_s),
		100 * MIN(largest->excess_s[scaling->limit] / lost_s, 1),
		scaling->limit == PART_WORK ? explain_work(out, scaling) : causes[scaling->limit],
		scaling->limit == PART_WORK ? ""
					    : formatted(out, " `mpi-profile show %s` says where.",
							printable(out, largest->name)));
}

static const char *recommendation(struct text_buffer *out, const struct scaling *scaling)
{
	const struct scaled_job *job = scaling->recommended;

	return formatted(
		out, "Recommended: %s on %s. %s", counted(out, (uint64_t)job->ranks, "rank"),
		counted(out, (uint64_t)job->cpus, "CPU"),
		job == scaling->largest ? "Even the largest of these sizes keeps an efficiency of "
					  "80%, so a larger one is worth a try."
		: job->size == scaling_job(scaling, 0)->size
			? "None of the larger sizes keeps an efficiency of 80%."
			: "That is the largest of these sizes that keeps an efficiency of 80%.");
}

const char *scaling_title(struct text_buffer *out, const struct scaling *scaling)
{
	const struct scaled_job *base = scaling_job(scaling, 0);

	return formatted(out, "%s scaling of %s, from %s", scaling->is_weak ? "Weak" : "Strong",
			 shortened(out, format_head, profile_costliest_run(base->profile)->program,
				   LOCATION_WIDTH),
			 scaling_size_text(out, scaling, base));
}

GPtrArray *scaling_conclusions(struct text_buffer *out, const struct scaling *scaling)
{
	GPtrArray *paragraphs = g_ptr_array_new();

	g_ptr_array_add(paragraphs, (char *)explain_limit(out, scaling));
	if (scaling->limit != PART_COUNT && scaling->serial_share > 0)
		g_ptr_array_add(paragraphs,
				(char *)formatted(
					out, "By Amdahl's law, the times fit a serial share of %s.",
					percent(out, scaling->serial_share)));
	g_ptr_array_add(paragraphs, (char *)recommendation(out, scaling));
	return paragraphs;
}

const char *scaling_assumption(struct text_buffer *out, const struct scaling *scaling)
{
	return formatted(out, "Times run from MPI_Init to MPI_Finalize. %s",
			 scaling->is_weak ? "The problem is taken to grow in step with the size."
			 : scaling->commands_differ
				 ? "The jobs had different commands, but are taken to have solved "
				   "the same problem. If it grew with the size, use --weak."
				 : "All jobs are taken to have solved the same problem.");
}

char *scaling_text(const struct scaling *scaling)
{
	struct text_buffer out = text_buffer_new(false);
	g_autoptr(GPtrArray) conclusions = scaling_conclusions(&out, scaling);
	table_t *table = table_new("<Job|Ranks|CPUs|Time|Speed-up|Efficiency|Core-hours|<Finding");

	say(&out, "%s\n", scaling_title(&out, scaling));
	array_for_each(const struct scaled_job, job, scaling->jobs)
		table_add_row(table, shortened(&out, format_tail, job->name, NAME_WIDTH),
			      decimal(&out, job->ranks), decimal(&out, job->cpus),
			      seconds(&out, job->elapsed_s), formatted(&out, "%.2f", job->speedup),
			      percent(&out, job->efficiency),
			      keep(&out, format_hours(job->core_s / 3600)),
			      job->finding ? job->finding : "");
	table_finish(table, out.text);
	say(&out, "\n");
	pointers_for_each(const char, paragraph, conclusions)
		say_wrapped(&out, "", paragraph);
	say(&out, "\n");
	say_wrapped(&out, "", scaling_assumption(&out, scaling));
	return text_buffer_finish(&out);
}

json_t *scaling_job_json(const struct scaled_job *job)
{
	g_autofree char *name = g_utf8_make_valid(job->name, -1);
	json_t *lost = json_object();

	for (int part = 0; part < PART_COUNT; part++)
		json_object_set_new(lost, time_part_name(part), real_or_null(job->excess_s[part]));
	/* clang-format off */
	return json_pack("{ss sI sI so so so so ss? so}",
			 "id", name,
			 "ranks", (json_int_t)job->ranks,
			 "cpus", (json_int_t)job->cpus,
			 "elapsed_seconds", real_or_null(job->elapsed_s),
			 "speedup", real_or_null(job->speedup),
			 "scaling_efficiency", real_or_null(job->efficiency),
			 "core_hours", real_or_null(job->core_s / 3600),
			 "finding", job->finding,
			 "lost_seconds", lost);
	/* clang-format on */
}

char *scaling_json(const struct scaling *scaling)
{
	json_t *jobs = json_array();
	/* clang-format off */
	json_auto_t *root = json_pack("{sb ss ss? so so s{sI sI} so}",
		"weak", scaling->is_weak,
		"size_by", scaling->sizes_are_ranks ? "ranks" : "cpus",
		"limit", scaling->limit == PART_COUNT ? NULL : time_part_name(scaling->limit),
		"serial_share", real_or_null(scaling->serial_share),
		"repeated_work_seconds", real_or_null(scaling->repeated_s),
		"recommended", "ranks", (json_int_t)scaling->recommended->ranks, "cpus", (json_int_t)scaling->recommended->cpus,
		"jobs", jobs);
	/* clang-format on */

	array_for_each(const struct scaled_job, job, scaling->jobs)
		json_array_append_new(jobs, scaling_job_json(job));
	return json_dumps(root, JSON_STYLE | JSON_INDENT(2));
}
