/* The rules of docs/user/findings.md, on constructed profiles. Every expected figure follows from
 * the construction: a run lasts 10 s and a rank has one CPU, unless a test says otherwise. Most
 * thresholds are tested with one profile just above and one just below. */
#include "reporter/analysis/findings/findings.h"
#include "reporter/analysis/servers.h"
#include "reporter/model/hot_spots.h"
#include "reporter/util/format.h"
#include "tests/unit/profile_builder.h"

/* The source lines of the imaginary program. */
enum {
	SEND_LINE = 10,
	LARGE_SEND_LINE,
	RECEIVE_LINE,
	WAIT_LINE,
	COLLECTIVE_LINE,
	POLL_LINE,
	WRITE_LINE,
	PUT_LINE,
	SERVER_LINE,
	FINALIZE_LINE,
};

#define MB UINT64_C(1000000)

struct expected {
	const char *kind;
	double lost_core_s;
	double share;
	const char *ranks;     /* NULL if it must name none */
	unsigned line;	       /* 0 if it must name no call */
	const char *evidence;  /* a part of the text, or NULL */
	const char *next_step; /* a part of the text, or NULL */
};

#define assert_near(value, expected) g_assert_cmpfloat(fabs((value) - (expected)), <, 1e-6)

static void assert_contains(const char *text, const char *part)
{
	if (part && !strstr(text, part))
		g_error("\"%s\" lacks \"%s\"", text, part);
}

/* Frees PROFILE, and returns its findings. */
static GPtrArray *take_findings(struct profile *profile)
{
	struct budget *budget = budget_of(complete_profile(profile));
	GPtrArray *findings = findings_of(profile, budget);

	budget_free(budget);
	profile_free(profile);
	return findings;
}

static char *take_kinds(struct profile *profile)
{
	g_autoptr(GPtrArray) findings = take_findings(profile);
	GString *kinds = g_string_new(NULL);

	for (unsigned i = 0; i < findings->len; i++)
		g_string_append_printf(kinds, "%s%s", i ? " " : "", findings_at(findings, i)->kind);
	return g_string_free(kinds, false);
}

/* Frees PROFILE, whose findings must be of the EXPECTED kinds, in that order. */
#define assert_kinds(profile, expected)                                                            \
	do {                                                                                       \
		g_autofree char *kinds = take_kinds(profile);                                      \
		g_assert_cmpstr(kinds, ==, expected);                                              \
	} while (0)

static void check_finding(const struct finding *finding, struct expected expected)
{
	g_autofree char *ranks = finding->ranges ? format_ranges(finding->ranges, G_MAXLONG) : NULL;

	g_assert_cmpstr(finding->kind, ==, expected.kind);
	assert_near(finding->lost_core_s, expected.lost_core_s);
	assert_near(finding->share, expected.share);
	g_assert_cmpstr(ranks, ==, expected.ranks);
	g_assert_cmpuint(finding->call ? finding->location.line : 0, ==, expected.line);
	assert_contains(finding->evidence, expected.evidence);
	assert_contains(finding->next_step, expected.next_step);
}

static void check_first_finding(struct profile *profile, unsigned count, struct expected expected)
{
	g_autoptr(GPtrArray) findings = take_findings(profile);

	g_assert_cmpuint(findings->len, ==, count);
	check_finding(findings_at(findings, 0), expected);
}

/* These free PROFILE, which must have one finding, or two. The other arguments are a struct
 * expected for the first. */
#define assert_finding(profile, ...)                                                               \
	check_first_finding(profile, 1, (struct expected){.kind = __VA_ARGS__})
#define assert_first_of_two(profile, ...)                                                          \
	check_first_finding(profile, 2, (struct expected){.kind = __VA_ARGS__})

static struct profile *job_of(uint32_t size, struct run **run)
{
	struct profile *profile = profile_new();

	*run = add_run(profile, "app", size);
	return profile;
}

static struct run *first_run(struct profile *profile)
{
	return profile->runs->pdata[0];
}

/* Each rank loses 3 s to large one-sided transfers, which gives the finding large_messages. That
 * takes the parallel efficiency below 0.8, so that another rule's own threshold decides. */
static struct profile *made_inefficient(struct profile *profile)
{
	add_calls(first_run(profile), ALL_RANKS, "MPI_Put", PUT_LINE, 100, .seconds = 3,
		  .bytes_each = 10 * MB);
	return profile;
}

/* Adds a healthy run that holds 10,000 core-seconds. */
static struct profile *made_a_sliver(struct profile *profile)
{
	add_run(profile, "solver", 1000);
	return profile;
}

/* Both ranks of a run make the same CALLS. */
static struct profile *pair_that_calls(struct calls calls)
{
	struct run *run;
	struct profile *profile = job_of(2, &run);

	add_calls_of_ranks(run, "0-1", calls);
	return profile;
}

#define pair_calling(...) pair_that_calls((struct calls){.name = __VA_ARGS__})

/* ---- load_imbalance ---- */

/* Adds a run in which rank 1 waits WAIT_S for rank 0, so that WAIT_S core-seconds are lost. */
static struct profile *with_uneven_pair(struct profile *profile, const char *program, double wait_s)
{
	add_calls(add_run(profile, program, 2), "1", "MPI_Wait", WAIT_LINE, 100, .seconds = wait_s);
	return profile;
}

static struct profile *uneven_pair(double wait_s)
{
	return with_uneven_pair(profile_new(), "app", wait_s);
}

/* The ranks work 1, 1, 1 and 4 units of 2.5 s, so 9 of 16 units are lost. */
static struct profile *uneven_halo(const char *caller)
{
	struct run *run;
	struct profile *profile = job_of(4, &run);

	add_calls(run, "0-3", "MPI_Isend", SEND_LINE, 100, .bytes_each = 8, .stride = 1,
		  .caller = caller);
	add_calls(run, "0-2", "MPI_Wait", WAIT_LINE, 100, .seconds = 7.5, .caller = caller);
	add_calls(run, "3", "MPI_Wait", WAIT_LINE, 100, .caller = caller);
	return profile;
}

static void test_imbalance_in_halo(void)
{
	assert_finding(uneven_halo(NULL), "load_imbalance", 22.5, 9.0 / 16, "3", WAIT_LINE,
		       "Rank 3 works 5.62 s longer than the average rank. In all, it works 10.0 s, "
		       "and the average rank 4.38 s. "
		       "The other ranks wait, above all in MPI_Wait at app.c:13");
}

static void test_imbalance_in_collective(void)
{
	struct run *run;
	struct profile *profile = job_of(4, &run);

	add_calls(run, "0-2", "MPI_Allreduce", COLLECTIVE_LINE, 100, .seconds = 7.5,
		  .is_split = true, .wait_s = 7.5);
	add_calls(run, "3", "MPI_Allreduce", COLLECTIVE_LINE, 100, .is_split = true);
	assert_finding(profile, "load_imbalance", 22.5, 9.0 / 16, "3", COLLECTIVE_LINE);
}

/* Ranks 1 and 2 finalize after 4 s, and rank 3 after 9.25 s, so 12.75 s are lost. Rank 0 leads the
 * mean by 3.19 s, and rank 3 is named too because it is within a quarter of that. */
static void test_imbalance_without_waiting(void)
{
	struct run *run;
	struct profile *profile = job_of(4, &run);

	run_rank(run, 1)->elapsed_s = run_rank(run, 2)->elapsed_s = 4;
	run_rank(run, 3)->elapsed_s = 9.25;
	assert_finding(profile, "load_imbalance", 12.75, 12.75 / 40, "0,3", 0,
		       "The other ranks finish early.");
}

static void test_imbalance_threshold(void)
{
	assert_kinds(made_inefficient(uneven_pair(2.1)), "large_messages load_imbalance");
	assert_kinds(made_inefficient(uneven_pair(1.9)), "large_messages");
}

/* As in uneven_halo(), but each rank is the busy one in a quarter of the steps. */
static struct profile *late_in_turn(uint32_t size, const char *name, unsigned line, bool is_split)
{
	struct run *run;
	struct profile *profile = job_of(size, &run);

	add_calls(run, ALL_RANKS, name, line, 100, .seconds = 5.625, .is_split = is_split,
		  .wait_s = is_split ? 5.625 : 0);
	return profile;
}

static void test_late_in_turn_in_collective(void)
{
	assert_finding(late_in_turn(4, "MPI_Allreduce", COLLECTIVE_LINE, true), "load_imbalance",
		       22.5, 9.0 / 16, NULL, COLLECTIVE_LINE, "The ranks are late in turn");
	assert_finding(late_in_turn(2000, "MPI_Barrier", COLLECTIVE_LINE, true), "load_imbalance",
		       2000 * 5.625, 9.0 / 16, NULL, COLLECTIVE_LINE);
}

static void test_late_in_turn_in_halo(void)
{
	assert_finding(late_in_turn(4, "MPI_Wait", WAIT_LINE, false), "load_imbalance", 22.5,
		       9.0 / 16, NULL, WAIT_LINE, "Most likely the ranks are late in turn");
}

/* A poor network needs 1.01 s for 100 messages of 1 MB, and three times that is 3.03 s. For
 * 10,000 small messages it needs 1 s. */
static void test_transfer_is_not_waiting(void)
{
	assert_kinds(pair_calling("MPI_Sendrecv", SEND_LINE, 100, 3.1, MB), "load_imbalance");
	assert_kinds(pair_calling("MPI_Sendrecv", SEND_LINE, 100, 3.0, MB), "large_messages");
	assert_kinds(pair_calling("MPI_Sendrecv", SEND_LINE, 10000, 3.1, 8), "load_imbalance");
	assert_kinds(pair_calling("MPI_Sendrecv", SEND_LINE, 10000, 2.9, 8), "small_messages");
}

/* With a margin of a quarter, 4.5 s of work can cause 5.6 s of waiting, and 4.4 s only 5.5 s. */
static void test_waiting_needs_work(void)
{
	assert_kinds(pair_calling("MPI_Sendrecv", SEND_LINE, 100, 5.5, 8), "load_imbalance");
	assert_kinds(pair_calling("MPI_Sendrecv", SEND_LINE, 100, 5.6, 8), "small_messages");
}

/* 3 s of waiting are 100 us a call in 30,000 calls. */
static void test_short_waits_are_transfer(void)
{
	assert_kinds(pair_calling("MPI_Barrier", COLLECTIVE_LINE, 29000, 3, .is_split = true,
				  .wait_s = 3),
		     "load_imbalance");
	assert_kinds(pair_calling("MPI_Barrier", COLLECTIVE_LINE, 31000, 3, .is_split = true,
				  .wait_s = 3),
		     "collective_bound");
}

/* Only rank 3 was sampled in refine(), for 8 s, which is 6 s above the mean of four ranks. */
static void test_imbalance_with_samples(void)
{
	struct profile *profile = uneven_halo(NULL);
	struct stacks *stacks = first_run(profile)->stacks = stacks_new();
	struct hot_spot spot = {.location = source_line(77, "refine"),
				.seconds = 8,
				.ranks = 1,
				.of_rank = extremes_of(8, 3)};

	stacks->ranks = 4;
	g_array_append_val(stacks->functions, spot);
	g_array_append_val(stacks->lines, spot);
	assert_finding(
		profile, "load_imbalance", 22.5, 9.0 / 16, "3", WAIT_LINE,
		"Rank 3 spends 6.00 s more CPU time than the average in refine, above all at "
		"app.c:77.");
}

/* ---- slow_node ---- */

/* Four nodes have two ranks each. WORK_S has each rank's work, and it waits for the rest. */
static struct profile *four_nodes(const double work_s[8])
{
	struct run *run;
	struct profile *profile = job_of(8, &run);

	place_in_blocks(run, 2);
	for (struct rank *rank = NULL; next_rank(run, "0-7", &rank);)
		add_calls_of_rank(run, rank,
				  (struct calls){"MPI_Wait", WAIT_LINE, 100,
						 .seconds = RUN_S - work_s[rank->rank]});
	return profile;
}

#define ranks_working(...) four_nodes((const double[8]){__VA_ARGS__})

static void test_slow_node(void)
{
	assert_finding(ranks_working(6, 6, 10, 10, 6, 6, 6, 6), "slow_node", 6 * 4, 0.3, "2-3",
		       WAIT_LINE, "on n1 (ranks 2-3) works about 10.0 s, against 6.00 s",
		       "--exclude=n1.");
}

static void test_slow_node_threshold(void)
{
	assert_kinds(ranks_working(9.0, 9.0, 10, 10, 4, 4, 4, 4), "slow_node");
	assert_kinds(ranks_working(9.2, 9.2, 10, 10, 4, 4, 4, 4), "load_imbalance");
}

static void test_slow_node_needs_all_its_ranks(void)
{
	struct profile *one_rank_each = uneven_halo(NULL);

	assert_kinds(ranks_working(6, 6, 8.6, 10, 6, 6, 6, 6), "slow_node");
	assert_kinds(ranks_working(6, 6, 8.4, 10, 6, 6, 6, 6), "load_imbalance");
	place_in_blocks(first_run(one_rank_each), 1);
	assert_kinds(one_rank_each, "load_imbalance");
}

static void test_half_the_nodes_are_not_slow(void)
{
	assert_kinds(ranks_working(10, 10, 10, 10, 5, 5, 5, 5), "load_imbalance");
}

/* Two of eight nodes are slow, and the six others each lose 2 x 5 s. */
static void test_two_slow_nodes(void)
{
	struct run *run;
	struct profile *profile = job_of(16, &run);

	place_in_blocks(run, 2);
	add_calls(run, "2-13", "MPI_Wait", WAIT_LINE, 100, .seconds = 5);
	assert_finding(profile, "slow_node", 60, 60.0 / 160, "0-1,14-15", WAIT_LINE,
		       .next_step = "--exclude=n0,n7.");
}

/* ---- serial_phase ---- */

/* Three ranks wait 5 s for rank 0 in so many calls, ALONE_S of that at the start of the run. */
static struct profile *serial_start(double alone_s, uint64_t calls)
{
	struct run *run;
	struct profile *profile = job_of(4, &run);

	add_calls(run, "0", "MPI_Bcast", COLLECTIVE_LINE, calls);
	add_calls(run, "1-3", "MPI_Bcast", COLLECTIVE_LINE, calls, .seconds = 5);
	start_in_mpi(run, alone_s);
	return profile;
}

static void test_serial_phase(void)
{
	assert_finding(serial_start(5, 1), "serial_phase", 3 * 5, 3.0 / 8, "0", COLLECTIVE_LINE,
		       "Rank 0 works alone for about 5.00 s, above all from 0 to 5 s");
}

/* 70% of the 5 s are 3.5 s, and the timeline has steps of 0.25 s. */
static void test_serial_phase_threshold(void)
{
	assert_kinds(serial_start(3.75, 1), "serial_phase");
	assert_kinds(serial_start(3.25, 1), "load_imbalance");
}

static void test_serial_phase_needs_long_calls(void)
{
	assert_kinds(serial_start(5, 3), "serial_phase");
	assert_kinds(serial_start(5, 4), "load_imbalance");
}

/* ---- small_messages, collective_bound, polling and io_bound ---- */

/* Two ranks each send SMALL messages of 8 B and LARGE ones of 16 KiB, and wait for them. */
static struct profile *messages(uint64_t small, uint64_t large, double wait_s)
{
	struct profile *profile = pair_calling("MPI_Waitall", WAIT_LINE, 100, .seconds = wait_s);

	add_calls(first_run(profile), "0-1", "MPI_Isend", SEND_LINE, small, .bytes_each = 8,
		  .stride = 1);
	add_calls(first_run(profile), "0-1", "MPI_Isend", LARGE_SEND_LINE, large,
		  .bytes_each = 16384, .stride = 1);
	return profile;
}

static void test_small_messages(void)
{
	assert_finding(messages(100000, 0, 3), "small_messages", 2 * 3, 0.3, NULL, SEND_LINE,
		       "spend 30% of the run on 200000 small messages, of 8 B on average");
}

static void test_small_messages_thresholds(void)
{
	assert_kinds(messages(51000, 49000, 3), "small_messages");
	assert_kinds(messages(49000, 51000, 3), "large_messages");
	assert_kinds(made_inefficient(messages(100000, 0, 1.1)), "large_messages small_messages");
	assert_kinds(made_inefficient(messages(100000, 0, 0.9)), "large_messages");
}

/* The ranks send 2 GiB, and each spends 4 s on its half. */
static void test_large_messages(void)
{
	struct profile *on_node = pair_calling("MPI_Sendrecv", SEND_LINE, 1024, 4, 1 << 20, 1);
	struct profile *off_node = pair_calling("MPI_Sendrecv", SEND_LINE, 1024, 4, 1 << 20, 1);

	move_to_node(first_run(off_node), "1", "n1");
	assert_finding(on_node, "large_messages", 2 * 4, 0.4, NULL, SEND_LINE,
		       "sent 2.00 GiB within nodes, at 256 MiB/s for each rank");
	assert_finding(off_node, "large_messages", 2 * 4, 0.4, NULL, SEND_LINE,
		       "sent 2.00 GiB between nodes, at 256 MiB/s for each rank");
}

/* Three causes lose 9%, 8% and 7%, so none is notable. */
static void test_largest_of_small_causes(void)
{
	struct profile *profile = messages(100000, 0, 0.8);

	add_calls(first_run(profile), "0-1", "MPI_Allreduce", COLLECTIVE_LINE, 1000, 0.9, 8,
		  .is_split = true);
	add_calls(first_run(profile), "0-1", "MPI_File_open", WRITE_LINE, 1000, 0.7);
	assert_finding(profile, "collective_bound", 2 * 0.9, 0.09, NULL, COLLECTIVE_LINE);
}

/* Making a window is slow in itself, and moves no data. */
static void test_making_windows(void)
{
	struct profile *profile = pair_calling("MPI_Win_allocate", COLLECTIVE_LINE, 100, 3);

	add_calls(first_run(profile), "0-1", "MPI_Put", PUT_LINE, 100, 0.1, 8);
	assert_finding(profile, "collective_bound", 2 * 3, 0.3, NULL, COLLECTIVE_LINE);
}

static struct profile *reductions(double transfer_s, uint64_t bytes)
{
	return pair_calling("MPI_Allreduce", COLLECTIVE_LINE, 1000, transfer_s, bytes,
			    .is_split = true);
}

static void test_collective_bound(void)
{
	assert_finding(reductions(3, 65535), "collective_bound", 2 * 3, 0.3, NULL, COLLECTIVE_LINE,
		       "Collectives take 30% of the run", "Call it less often");
	assert_finding(reductions(3, 65536), "collective_bound", 2 * 3, 0.3, NULL, COLLECTIVE_LINE,
		       .next_step = "Move less data");
}

static void test_collective_bound_threshold(void)
{
	assert_kinds(made_inefficient(reductions(1.1, 8)), "large_messages collective_bound");
	assert_kinds(made_inefficient(reductions(0.9, 8)), "large_messages");
}

static void test_wait_counts_as_its_requests(void)
{
	struct profile *profile = pair_calling("MPI_Wait", WAIT_LINE, 100000, .seconds = 3);

	add_calls(first_run(profile), "0-1", "MPI_Iallreduce", COLLECTIVE_LINE, 100000);
	assert_finding(profile, "collective_bound", 2 * 3, 0.3, NULL, WAIT_LINE);
}

static struct profile *polls(uint64_t count, double seconds)
{
	return pair_calling("MPI_Iprobe", POLL_LINE, count, .seconds = seconds);
}

static void test_polling(void)
{
	assert_finding(polls(1000000, 3), "polling", 2 * 3, 0.3, NULL, POLL_LINE);
}

static void test_polling_thresholds(void)
{
	assert_kinds(made_inefficient(polls(1000000, 1.1)), "large_messages polling");
	assert_kinds(made_inefficient(polls(1000000, 0.9)), "large_messages");
	/* In 3 s, 1,500 calls take 2 ms each. */
	assert_kinds(polls(1600, 3), "polling");
	assert_kinds(polls(1400, 3), "load_imbalance");
}

static void test_polling_for_a_late_rank(void)
{
	struct run *run;
	struct profile *profile = job_of(2, &run);

	add_calls(run, "1", "MPI_Iprobe", POLL_LINE, 1000000, .seconds = 6);
	assert_finding(profile, "load_imbalance", 6, 0.3, "0", POLL_LINE);
}

/* A poor network needs 3 s for 300 MB. */
static struct profile *polls_beside_sends(uint64_t bytes)
{
	struct profile *profile = pair_calling("MPI_Test", POLL_LINE, 1000000, .seconds = 3);

	add_calls(first_run(profile), "0-1", "MPI_Isend", SEND_LINE, 100, .bytes_each = bytes / 100,
		  .stride = 1);
	return profile;
}

static void test_polling_for_large_messages(void)
{
	assert_kinds(polls_beside_sends(310 * MB), "large_messages");
	assert_kinds(polls_beside_sends(290 * MB), "polling");
}

static struct profile *writes(double seconds, uint64_t bytes)
{
	return pair_calling("MPI_File_write_at", WRITE_LINE, 1000, seconds, bytes);
}

static void test_io_bound(void)
{
	assert_finding(writes(3, 4096), "io_bound", 2 * 3, 0.3, NULL, WRITE_LINE,
		       .next_step = "larger pieces");
	assert_finding(writes(3, MB), "io_bound", 2 * 3, 0.3, NULL, WRITE_LINE,
		       .next_step = "striped");
	assert_finding(pair_calling("MPI_File_open", WRITE_LINE, 1000, 3), "io_bound", 2 * 3, 0.3,
		       NULL, WRITE_LINE, .next_step = "Open, close");
}

static void test_io_bound_threshold(void)
{
	assert_kinds(made_inefficient(writes(1.1, 4096)), "large_messages io_bound");
	assert_kinds(made_inefficient(writes(0.9, 4096)), "large_messages");
}

static void test_waiting_for_a_writer(void)
{
	struct run *run;
	struct profile *profile = job_of(4, &run);

	add_calls(run, "0", "MPI_File_write_at", WRITE_LINE, 100, 4, MB);
	add_calls(run, "0", "MPI_Barrier", COLLECTIVE_LINE, 100, .is_split = true);
	add_calls(run, "1-3", "MPI_Barrier", COLLECTIVE_LINE, 100, 4, .is_split = true,
		  .wait_s = 4);
	assert_finding(profile, "io_bound", 4 * 4, 0.4, NULL, WRITE_LINE);
}

static void test_late_rank_in_file_call(void)
{
	struct run *run;
	struct profile *profile = job_of(4, &run);

	add_calls(run, "0", "MPI_File_sync", WRITE_LINE, 100);
	add_calls(run, "1-3", "MPI_File_sync", WRITE_LINE, 100, 4);
	assert_finding(profile, "load_imbalance", 3 * 4, 0.3, "0", WRITE_LINE);
}

/* ---- placement ---- */

/* Each rank spends 4 s on sending 1 GB to the rank that is STRIDE higher. */
static struct profile *ring(uint32_t nodes, uint32_t ranks_per_node, int stride)
{
	struct run *run;
	struct profile *profile = job_of(nodes * ranks_per_node, &run);

	place_in_blocks(run, ranks_per_node);
	add_calls(run, ALL_RANKS, "MPI_Send", SEND_LINE, 1, 4, 1000 * MB, stride);
	return profile;
}

/* With a stride of 8, the 64 ranks form 8 rings, each of which would fit a node. */
static void test_placement(void)
{
	assert_finding(ring(8, 8, 8), "placement", 64 * 4, 0.4, NULL, SEND_LINE,
		       "100% of the bytes sent leave their node; with the ranks in another order, "
		       "0% would",
		       "try another --distribution");
	assert_kinds(ring(8, 8, 1), "large_messages");
}

/* All four links of the ring cross between the nodes, and in blocks two would. */
static void test_cyclic_placement(void)
{
	struct profile *profile = ring(1, 4, 1);

	move_to_node(first_run(profile), "1,3", "n1");
	assert_first_of_two(profile, "placement", 4 * 4 / 2.0, 0.2, NULL, SEND_LINE, "50% would",
			    "--distribution=block");
}

/* Neighbours exchange messages in pairs. Ranks 3 and 4 have swapped nodes, which parts the two
 * pairs that send OFF_NODE_PERCENT of the bytes. */
static struct profile *parted_pairs(uint64_t off_node_percent)
{
	uint64_t off_node = off_node_percent * MB;
	uint64_t on_node = 100 * MB - off_node;
	struct run *run;
	struct profile *profile = job_of(8, &run);

	move_to_node(run, "3,5-7", "n1");
	add_calls(run, "0,6", "MPI_Send", SEND_LINE, 100, 4, on_node, +1);
	add_calls(run, "1,7", "MPI_Send", SEND_LINE, 100, 4, on_node, -1);
	add_calls(run, "2,4", "MPI_Send", SEND_LINE, 100, 4, off_node, +1);
	add_calls(run, "3,5", "MPI_Send", SEND_LINE, 100, 4, off_node, -1);
	return profile;
}

static void test_placement_threshold(void)
{
	assert_kinds(parted_pairs(26), "placement");
	assert_kinds(parted_pairs(24), "large_messages");
}

/* Rank 0 sends PERCENT of the bytes to rank 2, and half of the rest each to ranks 3 and 4. All of
 * them are on other nodes. A node has room for two ranks, so the best order keeps PERCENT in. */
static struct profile *three_receivers(uint64_t percent)
{
	struct run *run;
	struct profile *profile = job_of(6, &run);

	place_in_blocks(run, 2);
	add_calls(run, "0", "MPI_Isend", SEND_LINE, 100, 0, percent * MB, 2);
	add_calls(run, "0", "MPI_Isend", SEND_LINE, 100, 0, (100 - percent) * MB / 2, 3);
	add_calls(run, "0", "MPI_Isend", SEND_LINE, 100, 0, (100 - percent) * MB / 2, 4);
	add_calls(run, "0-5", "MPI_Waitall", WAIT_LINE, 100, 4);
	return profile;
}

static void test_placement_needs_a_better_order(void)
{
	assert_kinds(three_receivers(41), "large_messages placement");
	assert_kinds(three_receivers(39), "large_messages");
}

/* The matrix is by node, so half of the transfer is taken to be at stake. */
static void test_placement_of_large_run(void)
{
	assert_first_of_two(ring(20, 100, 100), "placement", 2000 * 4 / 2.0, 0.2, NULL, SEND_LINE,
			    "though a rank has few partners");
	assert_kinds(ring(20, 100, 96), "placement large_messages");
	assert_kinds(ring(20, 100, 94), "large_messages");
	assert_kinds(ring(20, 100, 1), "large_messages");
	assert_kinds(ring(200, 8, 8), "placement large_messages");
	assert_kinds(ring(200, 7, 7), "large_messages");
}

/* ---- binding and singletons ---- */

/* All the ranks of a run have one CPU mask. */
static struct profile *bound_to(uint32_t size, struct binding binding)
{
	struct run *run;
	struct profile *profile = job_of(size, &run);

	binding.cpu_list = g_intern_string(binding.cpu_list);
	for (struct rank *rank = NULL; next_rank(run, ALL_RANKS, &rank);)
		rank->binding = binding;
	return profile;
}

static void test_binding_of_ranks(void)
{
	assert_finding(bound_to(2, (struct binding){"3", .cpus = 1, .host_cpus = 4}), "binding",
		       2 * 5, 0.5, "0-1", 0,
		       "On n0, ranks 0-1 must share 1 CPU (3), of the 4 that the node has.");
}

static void test_binding_of_threads(void)
{
	assert_finding(bound_to(1, (struct binding){"3", .cpus = 1, .host_cpus = 4, .threads = 2}),
		       "binding", 5, 0.5, "0", 0, "the 2 OpenMP threads of rank 0",
		       "--cpus-per-task=2");
}

/* Nine ranks on eight CPUs lose a ninth, and eleven on ten an eleventh. */
static void test_binding_threshold(void)
{
	assert_kinds(bound_to(9, (struct binding){"0-7", .cpus = 8, .host_cpus = 16}), "binding");
	assert_kinds(bound_to(11, (struct binding){"0-9", .cpus = 10, .host_cpus = 16}), "");
}

static void test_binding_on_a_full_node(void)
{
	assert_kinds(bound_to(4, (struct binding){"0-1", .cpus = 2, .host_cpus = 2}), "");
}

/* COUNT runs of one rank, each of which its launcher started as one of LAUNCHED tasks. */
static struct profile *runs_of_one_rank(unsigned count, uint32_t launched)
{
	struct profile *profile = profile_new();

	for (unsigned i = 0; i < count; i++)
		add_run(profile, "app", 1)->launched = launched;
	return profile;
}

/* Three of the four tasks only repeat the work of the first. */
static void test_singletons(void)
{
	assert_finding(runs_of_one_rank(4, 4), "singletons", 3 * RUN_S, 0.75, NULL, 0,
		       "4 tasks of app were started together", "--mpi=pmi2");
}

static void test_singletons_threshold(void)
{
	struct profile *task_farm = runs_of_one_rank(2, 2);

	assert_kinds(runs_of_one_rank(2, 2), "singletons");
	assert_kinds(runs_of_one_rank(1, 2), "");
	assert_kinds(runs_of_one_rank(2, 1), "");
	first_run(task_farm)->command = g_intern_string("app other.input");
	assert_kinds(task_farm, "");
}

/* ---- stuck ---- */

/* For the last STALL_S of the run, ranks 0 and 2 wait for rank 1, which is outside MPI. */
static struct profile *hang(double duration_s, double stall_s)
{
	struct run *run;
	struct profile *profile = job_of(3, &run);

	set_duration(run, duration_s);
	kill_in_call(run, "0,2", "MPI_Wait", WAIT_LINE, stall_s);
	kill_after_call(run, "1", "MPI_Isend", SEND_LINE, stall_s);
	return profile;
}

/* Rank 1 has the most time outside MPI, but there must be no load_imbalance. */
static void test_stuck(void)
{
	assert_finding(hang(RUN_S, 6), "stuck", 3 * 6, 0.6, "1", SEND_LINE,
		       "Ranks 0,2 waited in MPI_Wait at app.c:13 in main for 6.00 s, while rank 1 "
		       "stayed outside MPI",
		       "Find out what follows that line");
}

static void test_stuck_thresholds(void)
{
	assert_kinds(hang(RUN_S, 1.1), "stuck");
	assert_kinds(hang(RUN_S, 0.9), "");
	assert_kinds(hang(100000, 610), "stuck");
	assert_kinds(hang(100000, 590), "");
	assert_kinds(hang(2, 0.55), "stuck");
	assert_kinds(hang(2, 0.45), "");
}

static void test_deadlock(void)
{
	struct run *run;
	struct profile *profile = job_of(2, &run);

	kill_in_call(run, "0-1", "MPI_Recv", RECEIVE_LINE, 6);
	assert_finding(profile, "stuck", 2 * 6, 0.6, "0-1", RECEIVE_LINE, "no rank left its call",
		       "each receive has a send");
}

/* After its 10 s, rank 1 stays in MPI_Finalize for STALL_S. */
static struct profile *hang_in_finalize(double stall_s)
{
	struct run *run;
	struct profile *profile = job_of(2, &run);

	kill_after_call(run, "1", "MPI_Finalize", FINALIZE_LINE, stall_s);
	run_rank(run, 1)->finalized = run_rank(run, 1)->current_call.is_inside = true;
	return profile;
}

static void test_stuck_in_finalize(void)
{
	assert_finding(hang_in_finalize(5), "stuck", 2 * 5, 5.0 / 15, "1", FINALIZE_LINE,
		       "did not come back");
	assert_kinds(hang_in_finalize(1.2), "stuck");
	assert_kinds(hang_in_finalize(1.0), "");
}

/* Four ranks stay in MPI_Init for INIT_S, and so belong to no run. */
static struct profile *hang_in_init(double init_s, bool is_live)
{
	struct profile *profile = profile_new();

	profile->ranks_in_init = 4;
	profile->init_s = init_s;
	profile->is_live = is_live;
	return profile;
}

static void test_stuck_in_init(void)
{
	struct profile *profile = hang_in_init(5, false);
	g_autoptr(GPtrArray) findings = NULL;

	add_run(profile, "app", 2);
	findings = take_findings(profile);
	g_assert_cmpuint(findings->len, ==, 1);
	g_assert_cmpuint(findings_at(findings, 0)->run_index, ==, FINDING_OF_NO_RUN);
	check_finding(findings_at(findings, 0),
		      (struct expected){"stuck", 4 * 5, 20 / (20 + 2 * RUN_S),
					.evidence = "4 ranks stayed in MPI_Init"});
}

static void test_stuck_in_init_thresholds(void)
{
	assert_kinds(hang_in_init(3.1, false), "stuck");
	assert_kinds(hang_in_init(2.9, false), "");
	assert_kinds(hang_in_init(61, true), "stuck");
	assert_kinds(hang_in_init(59, true), "");
	assert_kinds(made_a_sliver(hang_in_init(260, false)), "stuck");
	assert_kinds(made_a_sliver(hang_in_init(240, false)), "");
}

/* ---- What is never blamed ---- */

static struct profile *killed_after_waits_of(double earlier_s)
{
	struct profile *profile = hang(RUN_S, 2);

	add_calls(first_run(profile), "0-2", "MPI_Wait", WAIT_LINE, 1, .seconds = earlier_s);
	return profile;
}

/* The last wait takes 2 s, which is routine if a wait there usually takes over 0.5 s. */
static void test_routine_wait_at_time_limit(void)
{
	assert_kinds(killed_after_waits_of(0.55), "");
	assert_kinds(killed_after_waits_of(0.45), "stuck");
}

static void test_progress_at_time_limit(void)
{
	assert_kinds(hang(RUN_S, 0.001), "");
}

/* The parallel efficiency is 1 - wait / 20 s. */
static void test_healthy_run(void)
{
	assert_kinds(uneven_pair(0), "");
	assert_kinds(uneven_pair(3.9), "");
	assert_kinds(uneven_pair(4.1), "load_imbalance");
}

static struct profile *brief_uneven_pair(double wait_s)
{
	struct profile *profile = uneven_pair(wait_s);

	set_duration(first_run(profile), 0.3);
	return profile;
}

static void test_brief_run(void)
{
	assert_kinds(brief_uneven_pair(0.19), "");
	assert_kinds(brief_uneven_pair(0.21), "load_imbalance");
}

static struct profile *with_listeners(struct profile *profile)
{
	add_calls(first_run(profile), "0", "MPI_Recv", RECEIVE_LINE, 1, RUN_S,
		  .is_of_other_thread = true);
	add_calls(first_run(profile), "1", "MPI_Iprobe", POLL_LINE, 1000000, RUN_S,
		  .is_of_other_thread = true);
	return profile;
}

static void test_listening_threads(void)
{
	assert_kinds(with_listeners(uneven_pair(0)), "");
	assert_kinds(with_listeners(made_inefficient(uneven_pair(0))), "large_messages");
}

/* Rank 0 spends WAIT_S in the call NAME. The three others make the same call, but hardly wait. */
static struct profile *idle_rank_zero(const char *name, double wait_s)
{
	struct run *run;
	struct profile *profile = job_of(4, &run);

	add_calls(run, "0", name, RECEIVE_LINE, 100, .seconds = wait_s);
	add_calls(run, "1-3", name, RECEIVE_LINE, 100, .seconds = 0.1);
	return profile;
}

static char *server_list_of(struct profile *profile)
{
	g_autoptr(GArray) servers = servers_of(first_run(complete_profile(profile)));

	return format_ranges(servers, G_MAXLONG);
}

/* Frees PROFILE, which must have these SERVERS and these KINDS of finding. */
#define assert_servers(profile_expression, servers, expected_kinds)                                \
	do {                                                                                       \
		struct profile *built = profile_expression;                                        \
		g_autofree char *found = server_list_of(built);                                    \
		g_assert_cmpstr(found, ==, servers);                                               \
		assert_kinds(built, expected_kinds);                                               \
	} while (0)

static void test_idle_rank_is_no_server(void)
{
	assert_servers(idle_rank_zero("MPI_Recv", 9.8), "", "load_imbalance");
}

static struct profile *master_of_any_source(double wait_s)
{
	struct profile *profile = idle_rank_zero("MPI_Recv", wait_s);

	run_rank(first_run(profile), 0)->uses_any_source = true;
	return profile;
}

/* The median share of time in MPI is 1%, so a server has at least 26%. */
static void test_master_of_any_source(void)
{
	assert_servers(master_of_any_source(9.8), "0", "");
	assert_servers(master_of_any_source(2.7), "0", "");
	assert_servers(master_of_any_source(2.5), "", "");
}

static struct profile *master_with_partners(uint32_t partners)
{
	struct profile *profile = idle_rank_zero("MPI_Recv", 9.8);

	for (struct rank *rank = NULL; next_rank(first_run(profile), "0-3", &rank);)
		rank->partners = rank->rank == 0 ? partners : 1;
	return profile;
}

static void test_master_with_many_partners(void)
{
	assert_servers(master_with_partners(3), "0", "");
	assert_servers(master_with_partners(2), "", "load_imbalance");
}

static void test_master_that_gathers(void)
{
	assert_servers(idle_rank_zero("MPI_Gather", 9.6), "0", "");
	assert_servers(idle_rank_zero("MPI_Reduce", 9.6), "0", "");
	assert_servers(idle_rank_zero("MPI_Gather", 9.4), "", "load_imbalance");
}

static struct profile *server_of_other_program(double wait_s)
{
	struct profile *profile = idle_rank_zero("MPI_Recv", wait_s);

	run_rank(first_run(profile), 0)->program = g_intern_string("server");
	return profile;
}

static void test_server_of_other_program(void)
{
	assert_servers(server_of_other_program(9.1), "0", "");
	assert_servers(server_of_other_program(8.9), "", "load_imbalance");
}

/* In a run of SIZE, the ranks SERVERS wait for 9.8 s at a line that no other rank reaches. */
static struct profile *io_servers(uint32_t size, const char *servers)
{
	struct run *run;
	struct profile *profile = job_of(size, &run);

	add_calls(run, servers, "MPI_Recv", SERVER_LINE, 100, .seconds = 9.8);
	return profile;
}

static void test_server_with_its_own_line(void)
{
	assert_servers(io_servers(4, "3"), "3", "");
	assert_servers(io_servers(9, "6-8"), "6-8", "");
	assert_servers(io_servers(9, "5-8"), "", "load_imbalance");
}

/* Three of the four workers wait 4 s for rank 3. The server's 9.8 s are not part of the loss. */
static void test_imbalance_beside_server(void)
{
	struct profile *profile = io_servers(5, "4");

	add_calls(first_run(profile), "0-2", "MPI_Wait", WAIT_LINE, 100, .seconds = 4);
	assert_finding(profile, "load_imbalance", 3 * 4, 12.0 / 50, "3", WAIT_LINE);
}

/* Only the first SEEN of 100 ranks left data. Rank 0 works twice as long as the others. */
static struct profile *partly_seen(uint32_t seen)
{
	struct run *run;
	struct profile *profile = job_of(seen, &run);

	run->size = 100;
	add_calls(run, "1-99", "MPI_Wait", WAIT_LINE, 100, .seconds = 5);
	return profile;
}

static void test_missing_ranks(void)
{
	assert_kinds(partly_seen(76), "load_imbalance");
	assert_kinds(partly_seen(74), "");
}

static void test_caveat(void)
{
	struct profile *uneven = uneven_pair(8);
	struct profile *hung = hang(RUN_S, 6);

	first_run(uneven)->caveats = first_run(hung)->caveats = CAVEAT_UNSEEN_CALLS;
	assert_kinds(uneven, "");
	assert_kinds(hung, "stuck");
}

static void test_paused_rank(void)
{
	struct profile *profile = uneven_pair(0);

	run_rank(first_run(profile), 1)->elapsed_s = 2;
	run_rank(first_run(profile), 1)->paused_s = 8;
	assert_kinds(profile, "");
}

/* The job holds 160 core-seconds, and 5% of that are 8. */
static struct profile *poor_setup_step(double wait_s)
{
	struct profile *profile = uneven_pair(wait_s);

	add_run(profile, "solver", 14);
	return profile;
}

static void test_sliver_of_job(void)
{
	assert_kinds(poor_setup_step(8.1), "load_imbalance");
	assert_kinds(poor_setup_step(7.9), "");
	assert_kinds(made_a_sliver(bound_to(2, (struct binding){"3", .cpus = 1, .host_cpus = 4})),
		     "");
}

static void test_sliver_that_is_reported(void)
{
	struct profile *long_job = hang_in_init(610, false);

	assert_kinds(made_a_sliver(hang(RUN_S, 6)), "stuck");
	assert_kinds(made_a_sliver(runs_of_one_rank(2, 2)), "singletons");
	set_duration(add_run(long_job, "solver", 2), 1000000);
	assert_kinds(long_job, "stuck");
}

/* ---- The list of findings ---- */

/* The programs a to f lose 8.0 to 8.5 core-seconds, and a second run of a loses another 5. */
static void test_findings_over_runs(void)
{
	struct profile *profile = profile_new();
	g_autoptr(GPtrArray) findings = NULL;

	for (int i = 0; i < 6; i++)
		with_uneven_pair(profile, (char[]){(char)('a' + i), '\0'}, 8 + 0.1 * i);
	findings = take_findings(with_uneven_pair(profile, "a", 5));
	g_assert_cmpuint(findings->len, ==, 5);
	g_assert_cmpuint(findings_at(findings, 0)->run_index, ==, 0);
	assert_near(findings_at(findings, 0)->lost_core_s, 8 + 5);
	assert_near(findings_at(findings, 0)->share, 13.0 / 140);
	for (unsigned i = 1; i < 5; i++)
		g_assert_cmpuint(findings_at(findings, i)->run_index, ==, 6 - i);
}

/* Every rank makes the same calls, so none is a server. Their times are drawn at random. */
static struct profile *random_job(GRand *random)
{
	static const char *const names[] = {"MPI_Send",	     "MPI_Wait",      "MPI_Bcast",
					    "MPI_Allreduce", "MPI_Iprobe",    "MPI_Put",
					    "MPI_Comm_dup",  "MPI_File_write"};
	struct run *run;
	struct profile *profile = job_of((uint32_t)g_rand_int_range(random, 2, 9), &run);

	for (unsigned line = 0; line < G_N_ELEMENTS(names); line++) {
		double most_s = g_rand_boolean(random) ? g_rand_double_range(random, 0, 1.2) : 0.01;
		double wait_share = g_rand_double(random);
		struct calls calls = {names[line], line + 1, 1 << g_rand_int_range(random, 0, 20),
				      .bytes_each = 1 << g_rand_int_range(random, 0, 20),
				      .is_split = function_traits(names[line])->can_wait &&
						  g_rand_boolean(random)};

		for (struct rank *rank = NULL; next_rank(run, ALL_RANKS, &rank);) {
			calls.seconds = g_rand_double_range(random, most_s / 2, most_s);
			calls.wait_s = calls.is_split ? wait_share * calls.seconds : 0;
			add_calls_of_rank(run, rank, calls);
		}
	}
	return profile;
}

static void test_stakes_of_random_jobs(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	unsigned poor_jobs = 0;

	for (int i = 0; i < 500; i++) {
		struct profile *profile = random_job(random);
		g_autoptr(GPtrArray) findings = NULL;
		double lost_share = 0, claimed_share = 0;

		array_for_each(const struct rank, rank, first_run(profile)->ranks)
			lost_share += rank->mpi_s / RUN_S / first_run(profile)->size;
		findings = take_findings(profile);
		pointers_for_each(const struct finding, finding, findings)
			claimed_share += finding->share;
		g_assert_cmpfloat(claimed_share, <=, lost_share + 1e-9);
		g_assert_cmpint(findings->len > 0, ==, lost_share > 0.2);
		poor_jobs += lost_share > 0.2;
	}
	g_assert_cmpuint(poor_jobs, >, 100);
}

/* Frees PROFILE, whose first finding must have this PROMISE. */
static void check_promise(struct profile *profile, const char *promise)
{
	g_autoptr(GPtrArray) findings = take_findings(profile);

	g_assert_cmpstr(findings_at(findings, 0)->promise, ==, promise);
}

static void test_promises(void)
{
	check_promise(uneven_pair(6),
		      "With even work, the run would take about 7.00 s instead of 10.0 s.");
	check_promise(
		writes(3, MB),
		"If the files took no time, the run would take about 7.00 s instead of 10.0 s.");
	check_promise(
		runs_of_one_rank(4, 4),
		"If the tasks shared the work, the run would take about 2.50 s instead of 10.0 s.");
	check_promise(hang(RUN_S, 6), NULL);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *path;
		GTestFunc run;
	} tests[] = {
		{"/load_imbalance/names-the-busy-rank-in-a-halo", test_imbalance_in_halo},
		{"/load_imbalance/names-the-busy-rank-in-a-collective",
		 test_imbalance_in_collective},
		{"/load_imbalance/names-no-call-if-ranks-end-early",
		 test_imbalance_without_waiting},
		{"/load_imbalance/needs-a-tenth-of-the-run", test_imbalance_threshold},
		{"/load_imbalance/is-measured-for-ranks-late-in-turn",
		 test_late_in_turn_in_collective},
		{"/load_imbalance/is-inferred-for-ranks-late-in-turn", test_late_in_turn_in_halo},
		{"/load_imbalance/is-not-what-a-poor-network-needs", test_transfer_is_not_waiting},
		{"/load_imbalance/is-no-longer-than-others-work", test_waiting_needs_work},
		{"/load_imbalance/leaves-short-waits-to-collectives",
		 test_short_waits_are_transfer},
		{"/load_imbalance/names-the-sampled-line", test_imbalance_with_samples},
		{"/slow_node/names-the-node-and-its-ranks", test_slow_node},
		{"/slow_node/needs-a-tenth-more-than-the-next", test_slow_node_threshold},
		{"/slow_node/needs-several-ranks-slow-alike", test_slow_node_needs_all_its_ranks},
		{"/slow_node/may-be-a-quarter-of-the-nodes", test_two_slow_nodes},
		{"/slow_node/is-not-half-of-the-nodes", test_half_the_nodes_are_not_slow},
		{"/serial_phase/names-the-rank-and-the-time", test_serial_phase},
		{"/serial_phase/must-explain-most-of-the-imbalance", test_serial_phase_threshold},
		{"/serial_phase/needs-a-few-long-calls", test_serial_phase_needs_long_calls},
		{"/small_messages/names-the-send", test_small_messages},
		{"/small_messages/have-a-mean-under-8-kib", test_small_messages_thresholds},
		{"/large_messages/gives-the-bytes-and-the-rate", test_large_messages},
		{"/collective_bound/covers-the-making-of-windows", test_making_windows},
		{"/collective_bound/names-the-collective", test_collective_bound},
		{"/collective_bound/needs-a-tenth-of-the-run", test_collective_bound_threshold},
		{"/collective_bound/covers-waits-for-collectives",
		 test_wait_counts_as_its_requests},
		{"/polling/names-the-probe", test_polling},
		{"/polling/needs-many-calls-and-a-tenth-of-the-run", test_polling_thresholds},
		{"/polling/is-not-the-wait-for-a-late-rank", test_polling_for_a_late_rank},
		{"/polling/is-not-the-transfer-of-large-messages", test_polling_for_large_messages},
		{"/io_bound/is-not-the-wait-for-a-late-rank", test_late_rank_in_file_call},
		{"/io_bound/names-the-call-and-advises-by-size", test_io_bound},
		{"/io_bound/needs-a-tenth-of-the-run", test_io_bound_threshold},
		{"/io_bound/covers-the-wait-for-one-writer", test_waiting_for_a_writer},
		{"/placement/finds-a-better-order", test_placement},
		{"/placement/advises-blocks-for-cyclic-ranks", test_cyclic_placement},
		{"/placement/needs-a-quarter-of-the-bytes", test_placement_threshold},
		{"/placement/must-keep-40-percent-in", test_placement_needs_a_better_order},
		{"/placement/is-guessed-above-1024-ranks", test_placement_of_large_run},
		{"/binding/names-ranks-on-one-cpu", test_binding_of_ranks},
		{"/binding/counts-openmp-threads", test_binding_of_threads},
		{"/binding/needs-a-tenth-of-the-run", test_binding_threshold},
		{"/binding/spares-a-full-node", test_binding_on_a_full_node},
		{"/singletons/adds-up-the-repeated-work", test_singletons},
		{"/singletons/needs-two-alike-started-together", test_singletons_threshold},
		{"/stuck/names-the-rank-that-stays-away", test_stuck},
		{"/stuck/needs-a-tenth-of-the-run-or-ten-minutes", test_stuck_thresholds},
		{"/stuck/finds-a-deadlock", test_deadlock},
		{"/stuck/finds-a-hang-in-finalize", test_stuck_in_finalize},
		{"/stuck/finds-a-hang-in-init", test_stuck_in_init},
		{"/stuck/spares-a-failed-or-slow-start", test_stuck_in_init_thresholds},
		{"/never-blamed/a-routine-wait-at-the-time-limit", test_routine_wait_at_time_limit},
		{"/never-blamed/a-run-in-progress-at-the-time-limit", test_progress_at_time_limit},
		{"/never-blamed/a-healthy-run", test_healthy_run},
		{"/never-blamed/a-loss-under-a-tenth-of-a-second", test_brief_run},
		{"/never-blamed/listening-threads", test_listening_threads},
		{"/never-blamed/a-master-that-receives-from-any", test_master_of_any_source},
		{"/never-blamed/a-master-with-many-partners", test_master_with_many_partners},
		{"/never-blamed/a-master-that-gathers", test_master_that_gathers},
		{"/never-blamed/a-server-of-another-program", test_server_of_other_program},
		{"/never-blamed/a-few-servers-with-their-own-line", test_server_with_its_own_line},
		{"/never-blamed/a-run-that-lacks-a-quarter-of-its-ranks", test_missing_ranks},
		{"/never-blamed/a-run-with-a-caveat", test_caveat},
		{"/never-blamed/a-rank-that-was-mostly-paused", test_paused_rank},
		{"/never-blamed/a-sliver-of-a-job", test_sliver_of_job},
		{"/servers/exclude-a-rank-with-too-little-work", test_idle_rank_is_no_server},
		{"/servers/do-not-hide-uneven-workers", test_imbalance_beside_server},
		{"/findings/keep-stuck-and-singletons-however-small", test_sliver_that_is_reported},
		{"/findings/are-five-at-most-and-add-up-over-runs", test_findings_over_runs},
		{"/findings/explain-every-large-loss-and-claim-no-more",
		 test_stakes_of_random_jobs},
		{"/findings/say-how-long-the-mended-run-would-take", test_promises},
		{"/findings/name-the-largest-of-small-causes", test_largest_of_small_causes},
	};

	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
		g_test_add_func(tests[i].path, tests[i].run);
	return g_test_run();
}
