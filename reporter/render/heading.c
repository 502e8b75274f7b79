#include "reporter/render/heading.h"

#include "reporter/model/efficiency.h"

enum {
	MAX_PROGRAM_RANGES = 3,
	LINE_WIDTH = 80,
};

static void say_sentence(struct page *page, const char *start, const char *rest)
{
	const char *sentence = keep(page, g_strconcat(start, rest, ".", NULL));

	say(page, "%s", keep(page, words_wrapped(sentence, "", LINE_WIDTH)));
}

static bool lacks_ranks(const struct profile *profile)
{
	for (unsigned i = 0; i < profile->runs->len; i++) {
		const struct run *run = profile->runs->pdata[i];

		if (run->ranks->len < run->size)
			return true;
	}
	return false;
}

/* For a run whose ranks are not all of one program. */
static void describe_programs(struct page *page, const struct run *run)
{
	g_autoptr(GHashTable) ranges_by_program =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	g_autoptr(GPtrArray) programs = g_ptr_array_new();

	for (unsigned i = 0; i < run->ranks->len; i++) {
		const struct rank *rank = run_rank(run, i);

		if (!g_hash_table_contains(ranges_by_program, rank->program)) {
			g_hash_table_insert(ranges_by_program, (void *)rank->program, ranges_new());
			g_ptr_array_add(programs, (void *)rank->program);
		}
		ranges_append(g_hash_table_lookup(ranges_by_program, rank->program), rank->rank,
			      rank->rank);
	}
	if (programs->len < 2)
		return;
	for (unsigned i = 0; i < programs->len && i < width(page, TOP_ROWS); i++)
		say(page, "%s%s (%s)",
		    i ? ", " : "Programs: ", keep(page, words_printable(programs->pdata[i])),
		    keep(page,
			 words_ranks(g_hash_table_lookup(ranges_by_program, programs->pdata[i]),
				     width(page, MAX_PROGRAM_RANGES))));
	say(page, "%s\n", programs->len > width(page, TOP_ROWS) ? ", ..." : "");
}

void heading_of_run(struct page *page, const char *title, const struct run *run)
{
	say(page, "%s: %s\n", title,
	    keep(page, words_head(run->command, width(page, COMMAND_WIDTH))));
	heading_facts_of_run(page, run);
}

void heading_facts_of_run(struct page *page, const struct run *run)
{
	g_autoptr(GDateTime) start = g_date_time_new_from_unix_local(run->start_unix_s);
	uint32_t unfinished = run_unfinished_ranks(run);
	struct usage usage = usage_of_run(run);
	bool is_running = run_is_running(run);

	say(page, "%s on %s, %s%s%s, %s, started %s\n", counted(page, run->size, "rank"),
	    counted(page, run_host_count(run), "node"), is_running ? "running for " : "",
	    run_is_lower_bound(run) ? "at least " : "", seconds(page, usage.span_s),
	    keep(page, words_printable(run->mpi)),
	    start ? keep(page, g_date_time_format(start, "%FT%T")) : "at an unknown time");
	describe_programs(page, run);
	if (run->ranks->len < run->size)
		say(page, "This run is partial: the figures are those of %u of its %u ranks.\n",
		    run->ranks->len, run->size);
	if (unfinished && !is_running)
		say(page, "This run is partial: %s never reached MPI_Finalize%s.\n",
		    counted(page, unfinished, "rank"),
		    run_is_lower_bound(run)
			    ? ", and time after\na rank's last sign of life is not counted"
			    : "");
	if (!unfinished && !is_running && run_ranks_in_finalize(run))
		say(page, "This run is partial: %s never came back from MPI_Finalize.\n",
		    counted(page, run_ranks_in_finalize(run), "rank"));
	for (unsigned caveat = 1; caveat < CAVEAT_LIMIT; caveat <<= 1)
		if (run->caveats & caveat)
			say_sentence(page, "This run is partial: ", caveat_explanation(caveat));
	if (usage.suspended_s > 0)
		say(page, "It was suspended for %s, which is left out.\n",
		    seconds(page, usage.suspended_s));
	if (usage.paused_s > 0)
		say(page, "Profiling was paused or reset: up to %s of a rank's time is left out.\n",
		    seconds(page, usage.paused_s));
}

void heading_of_gaps(struct page *page, const struct profile *profile)
{
	if (profile->damaged_files)
		say(page, "This profile is partial: %s had to be left out.\n",
		    counted(page, profile->damaged_files, "damaged or empty file"));
	if (profile->has_lost_node)
		say(page, "This profile is partial: a node %s, and what ran there is missing.\n",
		    profile->is_live ? "does not answer" : "failed");
	if (profile->has_lost_preload)
		say_sentence(page, "Something has run unmeasured: ", PROFILE_LOST_PRELOAD_CAUSE);
	else if (profile->cluster && !profile->is_live && !profile->damaged_files &&
		 !profile->has_lost_node && !profile->ranks_in_init && !profile->has_excluded &&
		 lacks_ranks(profile))
		say_sentence(page,
			     "Ranks are missing if their node has not delivered yet, or if they "
			     "were started ",
			     "over ssh, where Slurm's plugins do not reach. Have srun start them, "
			     "or use `mpi-profile run`");
	if (profile->has_excluded)
		say(page, "A program that the site excludes has run unmeasured.\n");
	if (profile->ranks_in_init && profile->is_live)
		say(page, "Still in MPI_Init: %s.\n",
		    counted(page, profile->ranks_in_init, "rank"));
	else if (profile->ranks_in_init)
		say(page, "This profile is partial: %s never came back from MPI_Init.\n",
		    counted(page, profile->ranks_in_init, "rank"));
}

const char *heading_title(struct page *page, const struct profile *profile)
{
	if (!profile->cluster)
		return "MPI profile";
	return keep(page, g_strdup_printf(
				  "Job %u%s%s", profile->job_id, profile->step ? "." : "",
				  keep(page, words_printable(profile->step ? profile->step : ""))));
}
