#include "reporter/codec/rank_file/excerpts.h"

/* Two excerpts are taken to adjoin if the time between them is shorter. */
#define MAX_SEAM_S 1e-6

struct builder {
	const struct file_with_excerpts *file;
	struct call_log log;
	uint64_t end_ticks; /* of the log's last call */
	bool is_open;	    /* the rank has made no call since */
};

uint32_t rank_site_id_at(const GPtrArray *sites_by_line, uint16_t line)
{
	const struct call_site *site =
		line < sites_by_line->len ? sites_by_line->pdata[line] : NULL;

	return site ? g_array_index(site->ids, uint32_t, 0) : 0;
}

static size_t word_count_of(const struct rank_excerpt *excerpt)
{
	return MIN(excerpt->word_count, rank_excerpt_capacity(excerpt));
}

static uint64_t start_of(const struct rank_excerpt *excerpt)
{
	return word_count_of(excerpt) >= 2 && excerpt->words[0] < MAX_LOGGED_TICKS
		       ? excerpt->words[0] - MIN(excerpt->work_before_ticks, excerpt->words[0])
		       : UINT64_MAX;
}

static int by_start(const void *a, const void *b)
{
	return ORDER(start_of(*(struct rank_excerpt *const *)a),
		     start_of(*(struct rank_excerpt *const *)b));
}

static void add_mark(struct builder *builder, uint64_t at_ticks, uint16_t line, uint8_t flags)
{
	g_array_append_vals(builder->log.calls,
			    &(struct logged_call){
				    at_ticks,
				    .site_id = rank_site_id_at(builder->file->sites_by_line, line),
				    .flags = CALL_IS_MARK | flags},
			    1);
	builder->end_ticks = at_ticks;
}

/* WORDS are the COUNT words of one call. It is left out if an earlier excerpt has had it. */
static void add_call(struct builder *builder, const uint64_t *words, size_t count)
{
	struct logged_call call = {
		words[0], words[1] >> RANK_EXCERPT_TICKS_SHIFT,
		rank_site_id_at(builder->file->sites_by_line, (uint16_t)words[1]),
		(uint8_t)MIN(count - 2, UINT8_MAX),
		words[1] & RANK_EXCERPT_POLLS ? CALL_IS_POLLS : 0};

	if (call.start_ticks < builder->end_ticks || call.start_ticks >= MAX_LOGGED_TICKS ||
	    call.start_ticks + call.ticks == builder->end_ticks)
		return;
	g_array_append_val(builder->log.calls, call);
	for (unsigned i = 2; i < 2U + call.link_count; i++)
		g_array_append_vals(
			builder->log.links,
			&(struct call_link){(uint32_t)words[i],
					    (uint32_t)(words[i] >> 32) & LINK_NUMBER_MASK},
			1);
	builder->end_ticks = call.start_ticks + call.ticks;
}

static void add_excerpt(struct builder *builder, const struct rank_excerpt *excerpt)
{
	size_t count = word_count_of(excerpt);
	uint64_t from_ticks = start_of(excerpt);

	if (builder->log.calls->len == 0 ||
	    (from_ticks > builder->end_ticks &&
	     (double)(from_ticks - builder->end_ticks) * builder->file->tick_s > MAX_SEAM_S))
		add_mark(builder, from_ticks, excerpt->previous_line, CALL_FOLLOWS_GAP);
	for (size_t first = 0, end = 2; end <= count; first = end, end += 2) {
		while (end < count && (excerpt->words[end] & RANK_EXCERPT_LINK))
			end++;
		add_call(builder, excerpt->words + first, end - first);
	}
	builder->is_open |= excerpt->is_open != 0;
}

/* A call that is still in progress may have posted a message that the log lacks. */
static void add_end(struct builder *builder)
{
	const struct file_with_excerpts *file = builder->file;
	uint64_t end_ticks = file->header->end.ticks
				     ?: file->main_thread->in_call ? file->main_thread->last_ticks
								   : file->last_ticks;

	if (!builder->is_open || (file->header->interval & RANK_INTERVAL_PAUSED) ||
	    end_ticks < builder->end_ticks || end_ticks >= MAX_LOGGED_TICKS)
		return;
	add_mark(builder, end_ticks, 0, 0);
	builder->log.reaches_end = file->header->end.ticks != 0;
}

/* Nothing is counted while the profile is paused. A cancelled receive, and one of a message that a
 * probe has matched, are counted for a special peer. */
static void judge_counts(struct call_log *log, const struct file_with_excerpts *file)
{
	uint32_t main_offset =
		(uint32_t)((const char *)file->main_thread - (const char *)file->header);

	log->lacks_messages = file->header->flags & RANK_HAS_UNCOUNTED_MESSAGES;
	log->counts_sends = log->counts_receives = !file->header->interval;
	pointers_for_each(const struct rank_traffic_table, table, file->traffic_tables) {
		for (const struct rank_traffic *row = table->rows;
		     row < table->rows + RANK_TRAFFIC_ROWS; row++) {
			log->lacks_messages |= table->thread != main_offset && row->sends;
			log->counts_receives &= !row->receives || (row->peer >= RANK_PEER_FIRST &&
								   table->thread == main_offset);
		}
	}
}

void rank_excerpts_read(struct run *run, const struct file_with_excerpts *file)
{
	struct builder builder = {.file = file};

	g_ptr_array_sort(file->excerpts, by_start);
	if (file->excerpts->len == 0 || start_of(file->excerpts->pdata[0]) == UINT64_MAX ||
	    file->main_thread->is_stale || file->header->start.ticks >= MAX_LOGGED_TICKS)
		return;
	builder.log = (struct call_log){file->header->rank, file->header->start.ticks, file->tick_s,
					.calls = array_new(struct logged_call),
					.links = array_new(struct call_link)};
	pointers_for_each(const struct rank_excerpt, excerpt, file->excerpts)
		if (start_of(excerpt) != UINT64_MAX)
			add_excerpt(&builder, excerpt);
	add_end(&builder);
	judge_counts(&builder.log, file);
	run->call_logs = g_array_append_val(call_logs_new(), builder.log);
}
