#include "reporter/codec/rank_file/reader.h"

#include <math.h>
#include <string.h>

#include "reporter/codec/rank_file/callers.h"
#include "reporter/codec/rank_file/detail.h"
#include "reporter/codec/rank_file/excerpts.h"
#include "reporter/codec/rank_file/peers.h"
#include "reporter/codec/rank_file/records.h"
#include "reporter/codec/rank_file/regions.h"
#include "reporter/codec/rank_file/sections.h"
#include "reporter/codec/rank_file/usage.h"
#include "reporter/util/intern.h"

struct reader {
	const struct rank_header *header;
	double tick_s;
	struct rank_records records;
	struct run *run;
	struct rank *rank;
	GPtrArray *threads; /* of struct rank_thread; the first initialised MPI */
	GPtrArray *traffic_tables;
	GPtrArray *excerpts;
	GPtrArray *sites_by_line; /* the call sites that have finished calls; other elements are
				     NULL */
	const struct rank_callers *callers;
	const struct rank_timeline *timeline;
	const struct rank_sections *sections;
	uint64_t last_ticks; /* the rank's last sign of life */
};

static bool is_later(struct clock_pair later, struct clock_pair earlier)
{
	return later.ticks > earlier.ticks && later.monotonic_ns > earlier.monotonic_ns;
}

static bool header_is_valid(const struct rank_header *header, size_t size_bytes)
{
	if (size_bytes < sizeof(*header) || header->magic != RANK_FILE_MAGIC ||
	    header->version != RANK_FILE_VERSION || header->used_bytes < sizeof(*header) ||
	    header->used_bytes > MIN(size_bytes, RANK_FILE_MAX_BYTES))
		return false;
	if (rank_process_of(header) &&
	    header->used_bytes < sizeof(*header) + sizeof(struct rank_process))
		return false;
	if (rank_usage_of(header) && header->used_bytes < sizeof(struct rank_head))
		return false;
	if (header->checksum && header->checksum != rank_file_checksum(header))
		return false;
	return header->rank < header->size && header->size <= INT32_MAX &&
	       header->start_unix_s <= INT64_MAX && is_later(header->start, header->before_init) &&
	       (!header->end.ticks || is_later(header->end, header->start)) &&
	       is_terminated(header->run_id) && is_terminated(header->host) &&
	       is_terminated(header->mpi) && is_terminated(header->program) &&
	       is_terminated(header->command) && is_terminated(header->mpip);
}

static bool was_seen(const struct rank_header *header)
{
	return is_later(header->seen, header->start);
}

/* The length of a tick follows from two moments that are known on both clocks. If nobody saw the
 * rank end, those are the start and the end of MPI_Init; even a millisecond gives five digits. */
static double tick_length_s(const struct rank_header *header)
{
	struct clock_pair last = header->end.ticks  ? header->end
				 : was_seen(header) ? header->seen
						    : header->start;

	return (double)(last.monotonic_ns - header->before_init.monotonic_ns) / 1e9 /
	       (double)(last.ticks - header->before_init.ticks);
}

/* "Open MPI v4.1.4, package: ..." and "MPICH Version:\t4.0.2\n..." give "Open MPI 4.1.4" and
 * "MPICH 4.0.2". */
static const char *library_name(const char *description)
{
	g_autofree char *first = g_strndup(description, strcspn(description, ",\n"));
	g_auto(GStrv) words = g_strsplit_set(first, " \t:", -1);
	g_autoptr(GString) name = g_string_new(NULL);

	for (char **word = words; *word; word++) {
		bool has_v = (*word)[0] == 'v' && g_ascii_isdigit((*word)[1]);

		if (**word && g_ascii_strcasecmp(*word, "version") != 0)
			g_string_append_printf(name, "%s%s", name->len ? " " : "", *word + has_v);
	}
	return intern_text(name->str);
}

static bool read_stack(const struct reader *reader, const struct rank_site *raw,
		       struct call_site *site)
{
	if (raw->depth == 0)
		return true;
	site->stack = stack_new();
	g_array_append_val(site->stack, site->location);
	g_array_set_size(site->stack, raw->depth);
	for (unsigned i = 1; i < raw->depth; i++)
		if (!rank_frame_read(&reader->records, raw->outer_frames[i - 1],
				     stack_frame(site->stack, i)))
			return false;
	return true;
}

/* Checks a sum against the extremes. It may hold one call more than the count, since a kill can
 * come between the two updates. */
static bool sum_is_valid(uint64_t sum, uint64_t count, uint64_t min, uint64_t max)
{
	return min <= max && sum <= INT64_MAX && max <= INT64_MAX && sum / count >= min &&
	       sum / (count + 1) <= max;
}

static uint32_t line_of(const struct reader *reader, const void *record)
{
	return (uint32_t)((const char *)record - (const char *)reader->header) / RANK_LINE_BYTES;
}

static const struct rank_site_times *times_of(const struct reader *reader,
					      const struct rank_site *site)
{
	return rank_record_at(&reader->records, (line_of(reader, site) - 1) * RANK_LINE_BYTES,
			      RANK_RECORD_SITE_TIMES);
}

static bool add_calls(struct reader *reader, const struct rank_site *raw, struct call_stats stats)
{
	struct location location;
	struct call_site *site;

	if (!rank_site_read_location(&reader->records, raw, &location))
		return false;
	site = site_of_rank(intern_text(raw->name), location, stats, reader->rank->rank);
	site->other_threads_s = raw->is_of_other_thread ? stats.seconds : 0;
	if (stats.count) {
		rank_detail_read_sizes(
			site, rank_record_at(&reader->records, raw->sizes, RANK_RECORD_SIZES));
		rank_detail_read_instances(
			site,
			rank_record_at(&reader->records, raw->instances, RANK_RECORD_INSTANCES),
			reader->tick_s);
	}
	g_ptr_array_add(reader->run->sites, site);
	if (!read_stack(reader, raw, site))
		return false;
	rank_detail_read_times(site, stats.count ? times_of(reader, raw) : NULL, reader->tick_s);
	if (stats.count)
		reader->sites_by_line->pdata[line_of(reader, raw)] = site;
	return true;
}

static bool read_site(struct reader *reader, const struct rank_site *site)
{
	const struct rank_sampled_timing *timing =
		rank_record_at(&reader->records, site->sampled_timing, RANK_RECORD_SAMPLED_TIMING);
	const struct rank_call_stats *raw = &site->stats;
	struct call_stats stats = {
		.count = raw->count,
		.seconds = (double)raw->ticks * reader->tick_s,
		.min_seconds = (double)raw->min_ticks * reader->tick_s,
		.max_seconds = (double)raw->max_ticks * reader->tick_s,
		.bytes = raw->bytes,
		.min_bytes = raw->min_bytes,
		.max_bytes = raw->max_bytes,
		.is_estimated = timing && timing->has_estimates,
	};

	/* The site's first call never returned, or it has had no call since MPI_Pcontrol reset it.
	 */
	if (raw->count == 0 || (raw->key & RANK_STATS_STALE))
		return true;
	return raw->count <= INT64_MAX &&
	       sum_is_valid(raw->ticks, raw->count, raw->min_ticks, raw->max_ticks) &&
	       sum_is_valid(raw->bytes, raw->count, raw->min_bytes, raw->max_bytes) &&
	       add_calls(reader, site, stats);
}

static uint64_t mpi_ticks_of(const struct rank_thread *thread)
{
	return thread->is_stale ? 0 : thread->mpi_ticks;
}

static bool read_records(struct reader *reader)
{
	for (uint32_t at = 0; at < reader->header->used_bytes; at += RANK_LINE_BYTES) {
		const struct rank_site *site =
			rank_record_at(&reader->records, at, RANK_RECORD_SITE);
		const struct rank_thread *thread =
			rank_record_at(&reader->records, at, RANK_RECORD_THREAD);
		const void *table = rank_record_at(&reader->records, at, RANK_RECORD_TRAFFIC);

		if (site && !read_site(reader, site))
			return false;
		if (table)
			g_ptr_array_add(reader->traffic_tables, (void *)table);
		if (rank_record_at(&reader->records, at, RANK_RECORD_EXCERPT))
			g_ptr_array_add(reader->excerpts, (char *)reader->header + at);
		if (!reader->callers)
			reader->callers = rank_record_at(&reader->records, at, RANK_RECORD_CALLERS);
		if (!reader->timeline)
			reader->timeline =
				rank_record_at(&reader->records, at, RANK_RECORD_TIMELINE);
		if (!reader->sections)
			reader->sections =
				rank_record_at(&reader->records, at, RANK_RECORD_SECTIONS);
		if (!thread)
			continue;
		if (thread->in_call &&
		    !rank_record_at(&reader->records, thread->in_call, RANK_RECORD_SITE))
			return false;
		g_ptr_array_add(reader->threads, (void *)thread);
		reader->last_ticks = MAX(reader->last_ticks, thread->last_ticks);
	}
	return reader->threads->len > 0;
}

static double seconds_of(const struct reader *reader, uint64_t ticks)
{
	return (double)ticks * reader->tick_s;
}

/* Adds the time of the call that THREAD is still in to its call site, but does not count the call.
 * Returns that time, which is at most MAX_TICKS. */
static uint64_t read_call_in_progress(struct reader *reader, const struct rank_thread *thread,
				      uint64_t max_ticks, bool *is_valid)
{
	const struct rank_site *site =
		rank_record_at(&reader->records, thread->in_call, RANK_RECORD_SITE);
	uint64_t ticks =
		MIN(rank_ticks_between(reader->header, thread->last_ticks, reader->last_ticks),
		    max_ticks);
	double time_s = seconds_of(reader, ticks);

	if (!site || !ticks || reader->header->end.ticks)
		return 0;
	*is_valid &= add_calls(reader, site,
			       (struct call_stats){.seconds = time_s, .max_seconds = time_s});
	return ticks;
}

static bool read_times(struct reader *reader)
{
	const struct rank_header *header = reader->header;
	struct rank *rank = reader->rank;
	uint64_t end_ticks = header->end.ticks ? header->end.ticks : reader->last_ticks;
	uint64_t all_ticks = rank_ticks_between(header, header->start.ticks, end_ticks);
	uint64_t suspended_ticks = end_ticks - header->start.ticks - all_ticks;
	uint64_t elapsed_ticks = rank_measured_ticks(header, end_ticks);
	uint64_t mpi_ticks = mpi_ticks_of(reader->threads->pdata[0]);
	bool is_valid = true;

	/* A call counts whole, even if another thread has paused the profile meanwhile. */
	if (header->interval)
		elapsed_ticks = MAX(elapsed_ticks, MIN(mpi_ticks, all_ticks));
	/* A call may have ended just before the watcher wrote down the last of a suspension. */
	if ((header->flags & RANK_HAS_ESTIMATES) || suspended_ticks)
		mpi_ticks = MIN(mpi_ticks, elapsed_ticks);
	if (mpi_ticks > elapsed_ticks)
		return false;
	mpi_ticks += read_call_in_progress(reader, reader->threads->pdata[0],
					   elapsed_ticks - mpi_ticks, &is_valid);
	for (unsigned i = 1; i < reader->threads->len; i++) {
		const struct rank_thread *thread = reader->threads->pdata[i];

		rank->other_threads_s +=
			seconds_of(reader, mpi_ticks_of(thread)) +
			seconds_of(reader,
				   read_call_in_progress(reader, thread, elapsed_ticks, &is_valid));
	}
	rank->finalized = header->end.ticks != 0;
	rank->is_lower_bound = !rank->finalized && !(header->flags & RANK_HAS_ENDED);
	rank->elapsed_s = seconds_of(reader, elapsed_ticks);
	rank->paused_s = seconds_of(reader, all_ticks - MIN(elapsed_ticks, all_ticks));
	rank->suspended_s = seconds_of(reader, suspended_ticks);
	rank->mpi_s = seconds_of(reader, mpi_ticks);
	return is_valid;
}

/* Chooses the thread whose call stands for the rank. That is the one that initialised MPI if it is
 * in a call, else any other that is in a call, else the one that left a call last. */
static const struct rank_thread *representative_thread(const struct reader *reader)
{
	const struct rank_thread *latest = reader->threads->pdata[0];

	for (unsigned i = 0; i < reader->threads->len; i++) {
		const struct rank_thread *thread = reader->threads->pdata[i];

		if (thread->in_call && (i == 0 || !reader->rank->finalized))
			return thread;
		if (thread->last_ticks > latest->last_ticks)
			latest = thread;
	}
	return latest;
}

static bool read_current_call(struct reader *reader)
{
	const struct rank_header *header = reader->header;
	const struct rank_thread *thread = representative_thread(reader);
	const struct rank_site *site = rank_record_at(
		&reader->records, thread->in_call ? thread->in_call : thread->last_call,
		RANK_RECORD_SITE);
	struct current_call *current = &reader->rank->current_call;

	if (!header->checksum)
		rank_peers_read_counts(current, header, reader->traffic_tables);
	current->is_inside =
		thread->in_call && (thread == reader->threads->pdata[0] || !header->end.ticks);
	if (!site || (!current->is_inside &&
		      (header->end.ticks || (header->interval & RANK_INTERVAL_PAUSED))))
		return true;
	current->name = intern_text(site->name);
	current->is_of_other_thread = current->is_inside && thread != reader->threads->pdata[0];
	if (was_seen(header))
		current->seconds = seconds_of(
			reader,
			rank_ticks_between(header, MAX(thread->last_ticks, header->start.ticks),
					   reader->last_ticks));
	if (current->is_inside)
		rank_peers_read_wait(current, header, thread);
	return rank_site_read_location(&reader->records, site, &current->location);
}

static void read_traffic(struct reader *reader)
{
	reader->run->matrix = matrix_new();
	reader->run->matrix.lacks_messages = reader->header->flags & RANK_HAS_UNCOUNTED_MESSAGES;
	pointers_for_each(const struct rank_traffic_table, table, reader->traffic_tables) {
		const struct rank_thread *thread =
			rank_record_at(&reader->records, table->thread, RANK_RECORD_THREAD);

		if (thread && !thread->is_stale)
			rank_peers_read_links(&reader->run->matrix, reader->header, table);
		if (thread == reader->threads->pdata[0])
			rank_peers_read_partners(reader->rank, reader->header, table);
	}
}

static void read_previous_sites(struct reader *reader)
{
	for (uint32_t line = 0; line < reader->sites_by_line->len; line++) {
		struct call_site *site = reader->sites_by_line->pdata[line];
		const struct rank_site_times *times =
			site ? times_of(reader,
					rank_record_at(&reader->records, line * RANK_LINE_BYTES,
						       RANK_RECORD_SITE))
			     : NULL;

		if (times)
			site->previous_id =
				rank_site_id_at(reader->sites_by_line, times->previous_line);
	}
}

static bool read_call(const void *records, uint32_t offset, const char **name,
		      struct location *location)
{
	const struct rank_site *site = rank_record_at(records, offset, RANK_RECORD_SITE);

	*name = site ? intern_text(site->name) : NULL;
	return site && rank_site_read_location(records, site, location);
}

static const char *step_name(uint32_t step)
{
	g_autofree char *number = g_strdup_printf("%u", step - 1);

	if (step == RANK_STEP_NONE)
		return NULL;
	return g_intern_string(step == RANK_STEP_BATCH ? "batch" : number);
}

struct run *rank_reader_parse(const struct rank_header *header, size_t size_bytes)
{
	g_autoptr(run_t) run = run_new();
	g_autoptr(GPtrArray) threads = g_ptr_array_new();
	g_autoptr(GPtrArray) tables = g_ptr_array_new();
	g_autoptr(GPtrArray) excerpts = g_ptr_array_new();
	g_autoptr(GPtrArray) sites_by_line = g_ptr_array_new();
	struct reader reader = {.header = header,
				.run = run,
				.threads = threads,
				.traffic_tables = tables,
				.excerpts = excerpts,
				.sites_by_line = sites_by_line};

	if (!header_is_valid(header, size_bytes) || tick_length_s(header) > RANK_MAX_TICK_S)
		return NULL;
	g_ptr_array_set_size(sites_by_line, (int)(header->used_bytes / RANK_LINE_BYTES));
	reader.tick_s = tick_length_s(header);
	reader.last_ticks = was_seen(header) ? header->seen.ticks : header->start.ticks;
	g_array_append_vals(run->ranks,
			    &(struct rank){.rank = header->rank,
					   .host = intern_text(header->host),
					   .program = intern_text(header->program),
					   .step = step_name(header->step),
					   .binding = rank_detail_binding(header),
					   .current_call.seconds = NAN},
			    1);
	reader.rank = run_rank(run, 0);
	if (!rank_records_index(&reader.records, header) || !read_records(&reader) ||
	    !read_times(&reader) || !read_current_call(&reader))
		return NULL;
	read_traffic(&reader);
	read_previous_sites(&reader);
	if (reader.callers)
		rank_callers_read(&reader.records, reader.callers, sites_by_line, reader.tick_s,
				  reader.rank->elapsed_s);
	rank_excerpts_read(run, &(struct file_with_excerpts){header, reader.tick_s,
							     threads->pdata[0], reader.last_ticks,
							     tables, sites_by_line, excerpts});
	rank_usage_read(run, header, reader.tick_s);
	rank_usage_read_progress(run, header, reader.tick_s, reader.last_ticks);
	rank_regions_read(run, &reader.records, reader.tick_s);
	reader.rank->pid =
		rank_process_of(header) ? MIN(rank_process_of(header)->pid, INT32_MAX) : 0;
	if (reader.timeline)
		run->timeline = rank_detail_timeline(reader.timeline, threads->pdata[0],
						     reader.rank, reader.tick_s);
	if (reader.sections)
		rank_sections_read(run,
				   &(struct file_with_sections){header, size_bytes, reader.tick_s,
								reader.last_ticks, threads,
								read_call, &reader.records},
				   reader.sections);
	run->id = intern_text(header->run_id);
	run->size = header->size;
	run->caveats = header->flags & RANK_HAS_UNSEEN_CALLS ? CAVEAT_UNSEEN_CALLS : 0;
	run->program = reader.rank->program;
	run->command = intern_text(header->command);
	run->mpi = library_name(header->mpi);
	run->mpip = header->mpip[0] ? intern_text(header->mpip) : NULL;
	run->launched = MIN(header->launched, INT32_MAX);
	run->start_unix_s = (int64_t)header->start_unix_s;
	run_join_sites(run);
	return g_steal_pointer(&run);
}
