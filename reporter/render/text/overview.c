#include "reporter/render/text/overview.h"

#include "reporter/analysis/efficiency.h"

enum {
	MAX_PROGRAM_RANGES = 3
};

static bool lacks_ranks(const struct profile *profile)
{
	pointers_for_each(const struct run, run, profile->runs)
		if (run->ranks->len < run->size)
			return true;
	return false;
}

/* Lists the programs with their ranks, if the run has more than one (MPMD). */
static void describe_programs(struct text_buffer *out, const struct run *run)
{
	g_autoptr(GHashTable) ranges_by_program =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	g_autoptr(GPtrArray) programs = g_ptr_array_new();

	array_for_each(const struct rank, rank, run->ranks) {
		if (!g_hash_table_contains(ranges_by_program, rank->program)) {
			g_hash_table_insert(ranges_by_program, (void *)rank->program, ranges_new());
			g_ptr_array_add(programs, (void *)rank->program);
		}
		ranges_append(g_hash_table_lookup(ranges_by_program, rank->program), rank->rank,
			      rank->rank);
	}
	if (programs->len < 2)
		return;
	for (unsigned i = 0; i < programs->len && i < text_limit(out, TOP_ROWS); i++)
		say(out, "%s%s (%s)", i ? ", " : "Programs: ", printable(out, programs->pdata[i]),
		    shortened(out, format_ranks,
			      g_hash_table_lookup(ranges_by_program, programs->pdata[i]),
			      MAX_PROGRAM_RANGES));
	say(out, "%s\n", programs->len > text_limit(out, TOP_ROWS) ? ", ..." : "");
}

void overview_describe_run(struct text_buffer *out, const char *title, const struct run *run)
{
	say(out, "%s: %s\n", title, shortened(out, format_head, run->command, COMMAND_WIDTH));
	overview_describe_facts(out, run);
}

void overview_describe_facts(struct text_buffer *out, const struct run *run)
{
	g_autoptr(GDateTime) start = g_date_time_new_from_unix_local(run->start_unix_s);
	uint32_t unfinished = run_unfinished_ranks(run);
	struct time_sums sums = time_sums_of_run(run);
	bool is_running = run_is_running(run);

	say(out, "%s on %s, %s%s%s, %s, started %s\n", counted(out, run->size, "rank"),
	    counted(out, run_host_count(run), "node"), is_running ? "running for " : "",
	    run_is_lower_bound(run) ? "at least " : "", seconds(out, sums.duration_s),
	    printable(out, run->mpi),
	    start ? keep(out, g_date_time_format(start, "%FT%T")) : "at an unknown time");
	describe_programs(out, run);
	if (run->ranks->len < run->size)
		say(out, "This run is partial: the figures are those of %u of its %u ranks.\n",
		    run->ranks->len, run->size);
	if (unfinished && !is_running)
		say(out, "This run is partial: %s never reached MPI_Finalize%s.\n",
		    counted(out, unfinished, "rank"),
		    run_is_lower_bound(run)
			    ? ", and time after\na rank's last sign of life is not counted"
			    : "");
	if (!unfinished && !is_running && run_ranks_in_finalize(run))
		say(out, "This run is partial: %s never came back from MPI_Finalize.\n",
		    counted(out, run_ranks_in_finalize(run), "rank"));
	for (unsigned caveat = 1; caveat < CAVEAT_LIMIT; caveat <<= 1)
		if (run->caveats & caveat)
			say_wrapped(out, "",
				    formatted(out, "This run is partial: %s.",
					      caveat_explanation(caveat)));
	if (run->stall.was_cancelled)
		say(out,
		    "The option cancel has ended it, after a stall: no rank made progress for "
		    "%s.\n",
		    seconds(out, run->stall.length_s));
	else if (run->stall.length_s > 0)
		say(out, "A stall was noticed %s into the run: no rank made progress for %s.\n",
		    seconds(out, run->stall.at_s), seconds(out, run->stall.length_s));
	if (sums.suspended_s > 0)
		say(out, "It was suspended for %s, which is left out.\n",
		    seconds(out, sums.suspended_s));
	if (sums.paused_s > 0)
		say(out, "Profiling was paused or reset: up to %s of a rank's time is left out.\n",
		    seconds(out, sums.paused_s));
}

void overview_describe_missing(struct text_buffer *out, const struct profile *profile)
{
	if (profile->damaged_files)
		say(out, "This profile is partial: %s had to be left out.\n",
		    counted(out, profile->damaged_files, "damaged or empty file"));
	if (profile->has_lost_node)
		say(out, "This profile is partial: a node %s, and what ran there is missing.\n",
		    profile->is_live ? "does not answer" : "failed");
	if (profile->has_lost_preload)
		say_wrapped(out, "",
			    "Something has run unmeasured: " PROFILE_LOST_PRELOAD_CAUSE ".");
	else if (profile->cluster && !profile->is_live && !profile->damaged_files &&
		 !profile->has_lost_node && !profile->ranks_in_init && !profile->has_excluded &&
		 lacks_ranks(profile))
		say_wrapped(out, "",
			    "Ranks are missing if their node has not delivered yet, or if they "
			    "were started over ssh, where Slurm's plugins do not reach. Have srun "
			    "start them, or use `mpi-profile run`.");
	if (profile->has_excluded)
		say(out, "A program that the site excludes has run unmeasured.\n");
	if (profile->ranks_in_init && profile->is_live)
		say(out, "Still in MPI_Init: %s.\n", counted(out, profile->ranks_in_init, "rank"));
	else if (profile->ranks_in_init)
		say(out, "This profile is partial: %s never came back from MPI_Init.\n",
		    counted(out, profile->ranks_in_init, "rank"));
}

const char *overview_title(struct text_buffer *out, const struct profile *profile)
{
	if (!profile->cluster)
		return "MPI profile";
	return formatted(out, "Job %u%s%s", profile->job_id, profile->step ? "." : "",
			 printable(out, profile->step ? profile->step : ""));
}
