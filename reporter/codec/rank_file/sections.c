#include "reporter/codec/rank_file/sections.h"

#include "reporter/util/intern.h"

/* Events beyond this time are dropped, so that no sum or difference of times overflows. */
#define MAX_TICKS (UINT64_C(1) << 60)
#define OWN_LIBRARY "libmpi-profile."

static const void *section_at(const struct file_with_sections *file, uint32_t offset,
			      size_t size_bytes)
{
	if (!offset || offset % RANK_LINE_BYTES || offset + size_bytes > file->size_bytes)
		return NULL;
	return (const char *)file->header + offset;
}

static uint32_t add_frame(struct run *run, const char *name, const struct location *location)
{
	return frames_add(&run->frames, name,
			  location->module ? g_array_append_vals(stack_new(), location, 1) : NULL);
}

static const char *text_of(const char *bytes, size_t size)
{
	g_autofree char *text = g_strndup(bytes, size);

	return text[0] ? intern_text(text) : NULL;
}

static uint32_t frame_of_node(struct run *run, const struct rank_stacks *raw,
			      const struct rank_node *node)
{
	struct location location = {.offset = MIN(node->offset, INT64_MAX)};

	if (node->module < MIN(raw->module_count, RANK_MAX_STACK_MODULES)) {
		const struct rank_stack_module *code = &raw->modules[node->module];

		location.module = text_of(code->path, sizeof(code->path));
		location.module_id = text_of(code->id, sizeof(code->id));
	}
	if (location.module && g_str_has_prefix(basename(location.module), OWN_LIBRARY))
		return frames_add(&run->frames, g_intern_string(FRAME_PROFILER), NULL);
	return add_frame(run, node->module == RANK_NODE_CUT ? g_intern_string(FRAME_CUT) : NULL,
			 &location);
}

/* What a node of the file's tree of stacks has become in the run's tree. */
struct imported_node {
	bool has_time; /* it, or something that it calls, has samples */
	uint32_t branch;
	uint32_t inside; /* the frame of the MPI function that it is in, or NO_FRAME */
};

/* Adds the branch for an MPI function. The location of its call site gets a branch too where the
 * sampled stack lacks it: if unwinding stopped early, or if the call is from a line of Python. */
static struct imported_node import_call(struct run *run, const struct file_with_sections *file,
					const struct rank_stacks *raw, const struct rank_node *node,
					struct imported_node parent)
{
	const char *name;
	struct location location;

	if (node->offset > UINT32_MAX ||
	    !file->read_call(file->reader, (uint32_t)node->offset, &name, &location))
		return parent;
	if (location.module && (location.file || raw->nodes[node->parent].module == RANK_NODE_CUT))
		parent.branch =
			stacks_add(run->stacks, parent.branch, add_frame(run, NULL, &location), 0);
	parent.inside = frames_add(&run->frames, name, NULL);
	parent.branch = stacks_add(run->stacks, parent.branch, parent.inside, 0);
	return parent;
}

static int by_frames(const void *a, const void *b)
{
	const struct leaf *first = a;
	const struct leaf *second = b;

	return ORDER(first->frame, second->frame) ?: ORDER(first->inside, second->inside);
}

static void add_leaf(void *sum, const void *more)
{
	((struct leaf *)sum)->seconds += ((const struct leaf *)more)->seconds;
}

static void read_stacks(struct run *run, const struct file_with_sections *file,
			const struct rank_stacks *raw)
{
	g_autoptr(GArray) list = array_new(struct imported_node);
	struct imported_node *imported =
		(struct imported_node *)g_array_set_size(list, raw->node_count)->data;

	for (uint32_t i = raw->node_count; i-- > 1;) {
		if (raw->nodes[i].parent >= i)
			return;
		imported[i].has_time |= raw->nodes[i].cpu_ns > 0;
		imported[raw->nodes[i].parent].has_time |= imported[i].has_time;
	}
	run->stacks = stacks_new();
	imported[0].inside = NO_FRAME;
	for (uint32_t i = 1; i < raw->node_count; i++) {
		const struct rank_node *node = &raw->nodes[i];
		struct leaf leaf = {file->header->rank, 0, imported[node->parent].inside,
				    (double)node->cpu_ns / 1e9};

		if (!imported[i].has_time)
			continue;
		if (node->module == RANK_NODE_CALL) {
			imported[i] = import_call(run, file, raw, node, imported[node->parent]);
			continue;
		}
		leaf.frame = frame_of_node(run, raw, node);
		imported[i].branch = imported[node->parent].branch;
		if (g_strcmp0(frames_at(&run->frames, leaf.frame)->name, FRAME_PROFILER) == 0) {
			leaf.inside = leaf.inside == NO_FRAME ? leaf.frame : leaf.inside;
			/* Several of our frames in a row become one. */
			if (stacks_branch(run->stacks, imported[i].branch)->frame == leaf.frame)
				imported[i].branch =
					stacks_branch(run->stacks, imported[i].branch)->parent;
		}
		imported[i].inside = leaf.inside;
		imported[i].branch =
			stacks_add(run->stacks, imported[i].branch, leaf.frame, leaf.seconds);
		if (node->cpu_ns)
			g_array_append_val(run->stacks->leaves, leaf);
	}
	sort_and_sum(run->stacks->leaves, by_frames, add_leaf);
	run->stacks->ranks = 1;
	/* The CPU time in the file includes pauses, so it is of no use for a rank that had any. */
	run->stacks->cpu_s =
		file->header->interval ? stacks_sampled_s(run->stacks) : (double)raw->cpu_ns / 1e9;
}

struct log_builder {
	struct run *run;
	const struct file_with_sections *file;
	struct event_log log;
	GHashTable *frame_by_site; /* maps a call site's offset to its frame's index plus 1 */
	bool has_gap;
};

static uint32_t frame_of_site(struct log_builder *builder, uint32_t site)
{
	void *known = g_hash_table_lookup(builder->frame_by_site, GUINT_TO_POINTER(site));
	const char *name;
	struct location location;

	if (!known && builder->file->read_call(builder->file->reader, site, &name, &location)) {
		known = GUINT_TO_POINTER(add_frame(builder->run, name, &location) + 1);
		g_hash_table_insert(builder->frame_by_site, GUINT_TO_POINTER(site), known);
	}
	return GPOINTER_TO_UINT(known) - 1;
}

/* A trace keeps to the wall clock, so a suspension of the job cannot be cut out of it. To keep it
 * from looking like a late sender, a call that spans one is made to start that much later. A
 * synchronizing collective keeps its true start, which is used to align the nodes' clocks. */
static uint64_t start_of(const struct rank_header *header, const struct rank_event *raw)
{
	if (raw->kind == RANK_EVENT_COLLECTIVE || raw->end_ticks < raw->start_ticks)
		return raw->start_ticks;
	return raw->end_ticks - rank_ticks_between(header, raw->start_ticks, raw->end_ticks);
}

static void log_raw_event(struct log_builder *builder, const struct rank_event *raw)
{
	const char *thread =
		(const char *)builder->file->header + (size_t)raw->thread * RANK_LINE_BYTES;
	uint64_t origin = builder->log.origin_ticks;
	struct trace_event event = {
		.start = start_of(builder->file->header, raw) - origin,
		.end = MAX(raw->end_ticks, raw->start_ticks) - origin,
		.mark = raw->kind >= RANK_EVENT_POST ? raw->detail - origin : raw->detail,
		.bytes = MIN(raw->bytes, INT64_MAX),
		.frame = frame_of_site(builder, raw->site),
		.comm = raw->comm,
		.peer = raw->peer,
		.tag = raw->tag,
		.ordinal = raw->ordinal,
		.kind = raw->kind,
		.flags = raw->flags | (builder->has_gap ? RANK_EVENT_FOLLOWS_GAP : 0),
	};
	unsigned thread_index = 0;

	builder->has_gap =
		event.start > event.end || event.end >= MAX_TICKS || event.frame == NO_FRAME ||
		event.kind >= RANK_EVENT_KINDS ||
		!g_ptr_array_find((GPtrArray *)builder->file->threads, thread, &thread_index);
	event.thread = (uint16_t)thread_index;
	if (!builder->has_gap)
		g_array_append_val(builder->log.events, event);
}

static void log_unfinished_calls(struct log_builder *builder)
{
	const struct file_with_sections *file = builder->file;

	for (unsigned i = 0; i < file->threads->len; i++) {
		const struct rank_thread *thread = file->threads->pdata[i];
		size_t offset = (size_t)((const char *)thread - (const char *)file->header);

		if (thread->in_call)
			log_raw_event(
				builder,
				&(struct rank_event){.start_ticks = thread->last_ticks,
						     .end_ticks = file->last_ticks,
						     .site = thread->in_call,
						     .thread = (uint16_t)(offset / RANK_LINE_BYTES),
						     .flags = RANK_EVENT_UNFINISHED});
	}
}

static void read_trace(struct run *run, const struct file_with_sections *file,
		       const struct rank_trace *raw)
{
	g_autoptr(GHashTable) frame_by_site = g_hash_table_new(NULL, NULL);
	uint64_t count = raw->next - raw->first;
	struct log_builder builder = {run,
				      file,
				      {file->header->rank, raw->origin_ticks, raw->origin_unix_ns,
				       file->tick_s, count - MIN(count, raw->slot_count),
				       array_new(struct trace_event)},
				      frame_by_site,
				      false};

	for (uint64_t position = 0; position < count; position++) {
		const struct rank_event *event;

		if (position == raw->slot_count / 2 && builder.log.dropped) {
			position += builder.log.dropped;
			builder.has_gap = true;
		}
		event = &raw->slots[rank_trace_slot(raw->slot_count, position)];
		if (event->serial == raw->first + position + 1)
			log_raw_event(&builder, event);
		else
			builder.has_gap = true;
	}
	log_unfinished_calls(&builder);
	run->trace = trace_new();
	trace_add(run->trace, builder.log);
}

static bool trace_is_valid(const struct file_with_sections *file, uint32_t offset,
			   const struct rank_trace *raw)
{
	uint32_t count = raw->slot_count;

	return count >= 2 && (count & (count - 1)) == 0 &&
	       section_at(file, offset, sizeof(*raw) + count * sizeof(*raw->slots)) &&
	       raw->first <= raw->next && raw->next <= INT64_MAX &&
	       raw->origin_ticks <= INT64_MAX && raw->origin_unix_ns <= INT64_MAX;
}

void rank_sections_read(struct run *run, const struct file_with_sections *file,
			const struct rank_sections *sections)
{
	const struct rank_stacks *stacks =
		section_at(file, sections->stacks, offsetof(struct rank_stacks, nodes));
	const struct rank_trace *trace = section_at(file, sections->trace, sizeof(*trace));

	if (stacks && stacks->node_count && stacks->node_count <= RANK_MAX_NODES &&
	    section_at(file, sections->stacks,
		       offsetof(struct rank_stacks, nodes) +
			       stacks->node_count * sizeof(*stacks->nodes)))
		read_stacks(run, file, stacks);
	if (trace && trace_is_valid(file, sections->trace, trace))
		read_trace(run, file, trace);
}
