/* The input becomes the samples and traces of three ranks on two hosts. Its numbers are kept small,
 * so that stacks join and messages meet. */
#include "reporter/codec/rank_file/sections.h"
#include "reporter/analysis/trace/aligned_trace.h"
#include "tests/fuzz/fuzz.h"

enum {
	RANKS = 3,
	SLOTS = 32,
	ROW_BYTES = 10,
};

static struct {
	struct rank_header header;
	struct rank_thread threads[2];
	struct rank_stacks stacks;
	union {
		struct rank_trace trace;
		char room[sizeof(struct rank_trace) + SLOTS * sizeof(struct rank_event)];
	};
} files[RANKS];

#define OFFSET(member) ((uint32_t)offsetof(__typeof__(files[0]), member))

static bool read_call(const void *reader, uint32_t offset, const char **name,
		      struct location *location)
{
	*name = g_intern_string(offset % 2 ? "MPI_Wait" : "MPI_Send");
	*location = (struct location){.module = g_intern_string("app"), .offset = offset % 4};
	return offset != 0;
}

static void add_row(const uint8_t *row)
{
	struct rank_stacks *stacks = &files[row[0] % RANKS].stacks;
	struct rank_trace *trace = &files[row[0] % RANKS].trace;
	uint64_t number = trace->next++;

	stacks->nodes[stacks->node_count] = (struct rank_node){
		row[1] % (stacks->node_count + 1),
		row[2] % 8 ? RANK_MAX_STACK_MODULES + row[2] % 4 : 0, row[3] % 4, row[4]};
	stacks->node_count++;
	trace->slots[rank_trace_slot(SLOTS, number)] = (struct rank_event){
		.serial = number + (row[1] != 0),
		.start_ticks = 100 * number + row[2],
		.end_ticks = 100 * number + UINT64_C(4) * row[3],
		.detail = UINT64_C(16) * row[4],
		.site = row[5],
		.peer = row[6] % (RANK_PEER_FIRST + RANKS),
		.tag = row[7] % 3 - 1,
		.ordinal = row[8] % 4,
		.thread = (uint16_t)(OFFSET(threads) / RANK_LINE_BYTES + row[0] / 128),
		.kind = row[9] % 8,
		.flags = row[9] / 64,
	};
}

static struct run *read_rank(uint32_t rank)
{
	g_autoptr(GPtrArray) threads = g_ptr_array_new();
	const char *text = g_intern_string(rank ? "b" : "a");
	struct run *run = run_new();

	g_ptr_array_add(threads, &files[rank].threads[0]);
	g_ptr_array_add(threads, &files[rank].threads[1]);
	files[rank].header.rank = rank;
	run->id = run->program = run->command = run->mpi = g_intern_string("fuzz");
	run->size = RANKS;
	g_array_append_vals(run->ranks,
			    &(struct rank){rank, text, text, .current_call.seconds = NAN}, 1);
	rank_sections_read(run,
			   &(struct file_with_sections){&files[rank].header, sizeof(files[rank]),
							1e-9, 0, threads, read_call, NULL},
			   &(struct rank_sections){.stacks = OFFSET(stacks), OFFSET(trace)});
	return run;
}

static void check_arrows(const struct run *run)
{
	g_auto(aligned_trace_t) aligned = aligned_trace_of(run);

	for (size_t i = 0; i < aligned.event_count; i++) {
		const struct aligned_event *each = &aligned.events[i];

		g_assert(each->span->start_ns >= 0 && each->span->start_ns < each->span->end_ns);
		if (each->partner && event_awaits_send(each))
			g_assert(event_ns(each->partner) < event_ns(each));
	}
}

/* Joining branches loses no time. */
static void check_limit(struct run *run)
{
	double before_s = stacks_sampled_s(run->stacks);

	stacks_limit(run->stacks, &run->frames, 8, 64);
	g_assert(run->stacks->branches->len <= 10 &&
		 fabs(stacks_sampled_s(run->stacks) - before_s) < 1e-12);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(profile_t) part = profile_new();
	struct run *run = NULL;

	for (int rank = 0; rank < RANKS; rank++) {
		files[rank].stacks.node_count = files[rank].stacks.module_count = 1;
		strcpy(files[rank].stacks.modules[0].path, "library");
		files[rank].trace.next = 0;
		files[rank].trace.slot_count = SLOTS;
	}
	for (size_t at = 0; at + ROW_BYTES <= size; at += ROW_BYTES)
		add_row(data + at);
	for (uint32_t rank = 0; rank < RANKS; rank++)
		run = profile_add_run(part, read_rank(rank));
	profile_sort(part);
	check_arrows(run);
	if (run->stacks)
		check_limit(run);
	g_assert(fuzz_use(part));
	return 0;
}
