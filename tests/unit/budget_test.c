/* The budget and the findings that rest on it (docs/user/budget.md), on constructed profiles. Every
 * expected figure follows from the construction: a run lasts 10 s, and a rank has one thread that
 * computes all the time, unless a test says otherwise. */
#include <signal.h>

#include "reporter/analysis/findings/findings.h"
#include "reporter/codec/summary_reader.h"
#include "reporter/codec/summary_writer.h"
#include "reporter/util/ranges.h"
#include "tests/unit/profile_builder.h"
#include "tests/unit/stored_summary.h"

#define GIB (UINT64_C(1) << 30)
#define JOB_START_S 1000

#define assert_near(value, expected) g_assert_cmpfloat(fabs((value) - (expected)), <, 1e-6)

#define BUSY .cpu_s = RUN_S, .main_cpu_s = RUN_S, .threads = 1

static void set_usage_of(struct run *run, const char *ranks, struct usage usage)
{
	for (struct rank *rank = NULL; next_rank(run, ranks, &rank);)
		rank->usage = usage;
}

/* The other arguments are members of struct usage. */
#define set_usage(run, ranks, ...) set_usage_of(run, ranks, (struct usage){__VA_ARGS__})

static struct run *add_busy_run(struct profile *profile, uint32_t size, double start_s)
{
	struct run *run = add_run(profile, "app", size);

	run->start_unix_s = JOB_START_S + (int64_t)start_s;
	run->start_unix_ms = (int64_t)(1000 * (JOB_START_S + start_s));
	set_usage(run, ALL_RANKS, BUSY);
	return run;
}

/* Each node has CORES cores of one CPU, and 8 GiB. */
static struct profile *job_with(uint32_t nodes, uint32_t cores, double elapsed_s)
{
	struct profile *profile = profile_new();

	profile->cluster = g_intern_string("test");
	profile->allocation = (struct allocation){nodes * cores, nodes, JOB_START_S, elapsed_s,
						  .core_s = nodes * cores * elapsed_s};
	profile->ending = ending_of("COMPLETED", 0);
	for (uint32_t i = 0; i < nodes; i++) {
		g_autofree char *host = g_strdup_printf("n%u", i);

		g_array_append_vals(
			profile->nodes,
			&(struct node_allocation){g_intern_string(host), .cores = cores, 8 * GIB},
			1);
	}
	return profile;
}

struct expected {
	double shares[SHARE_COUNT];
	const char *kinds; /* NULL for no finding */
	const char *text;  /* a part of the first finding's evidence or next step, or NULL */
	double stake;	   /* unless 0, the first finding's share of the budget */
	double excused;
	bool is_good;
};

static void check_job(struct profile *profile, struct expected expected)
{
	g_autoptr(budget_t) budget = budget_of(complete_profile(profile));
	g_autoptr(GPtrArray) findings = findings_of(profile, budget);
	g_autoptr(GString) kinds = g_string_new(NULL);
	double excused = 0;

	for (int share = 0; share < SHARE_COUNT; share++) {
		if (fabs(budget->shares[share] - expected.shares[share]) > 1e-6)
			g_error("%s is %g, and not %g", share_name(share), budget->shares[share],
				expected.shares[share]);
		excused += budget->excused_shares[share];
	}
	assert_near(excused, expected.excused);
	pointers_for_each(const struct finding, finding, findings)
		g_string_append_printf(kinds, "%s%s", kinds->len ? " " : "", finding->kind);
	g_assert_cmpstr(kinds->str, ==, expected.kinds ? expected.kinds : "");
	if (expected.text && !strstr(findings_at(findings, 0)->evidence, expected.text) &&
	    !strstr(findings_at(findings, 0)->next_step, expected.text))
		g_error("\"%s %s\" lacks \"%s\"", findings_at(findings, 0)->evidence,
			findings_at(findings, 0)->next_step, expected.text);
	if (expected.stake > 0)
		assert_near(findings_at(findings, 0)->budget_share, expected.stake);
	g_assert_cmpint(findings_job_is_good(profile, budget, findings), ==, expected.is_good);
}

/* The other arguments are members of struct expected. */
#define assert_job(profile, ...) check_job(profile, (struct expected){__VA_ARGS__})
#define SHARES(...) .shares = {__VA_ARGS__}

static void test_idle_cpus(void)
{
	g_autoptr(profile_t) full = job_with(1, 48, RUN_S);
	g_autoptr(profile_t) nearly_full = job_with(1, 50, RUN_S);
	g_autoptr(profile_t) third = job_with(1, 48, RUN_S);
	struct run *run = add_busy_run(third, 16, 0);

	add_busy_run(full, 48, 0);
	assert_job(full, SHARES(1), .is_good = true);
	add_busy_run(nearly_full, 43, 0);
	assert_job(nearly_full, SHARES(0.86, [SHARE_IDLE_CPUS] = 0.14), .is_good = true);
	assert_job(third, SHARES(1 / 3.0, [SHARE_IDLE_CPUS] = 2 / 3.0), "idle_cpus",
		   "srun --ntasks=48", 2 / 3.0);
	run->cpus_per_task = 3;
	assert_job(third, SHARES(1 / 3.0, [SHARE_IDLE_CPUS] = 2 / 3.0), "idle_cpus",
		   "sbatch --cpus-per-task=1");
}

static void test_empty_node(void)
{
	g_autoptr(profile_t) profile = job_with(4, 2, RUN_S);

	place_in_blocks(add_busy_run(profile, 6, 0), 2);
	assert_job(profile, SHARES(0.75, [SHARE_OUTSIDE_RUNS] = 0.25), "idle_cpus", "--nodes=3",
		   0.25);
}

static void test_cpus_per_task_not_inherited(void)
{
	g_autoptr(profile_t) profile = job_with(1, 4, RUN_S);
	struct run *run = add_busy_run(profile, 1, 0);

	run->cpus_per_task = 4;
	run_rank(run, 0)->step = g_intern_string("0");
	run_rank(run, 0)->binding = (struct binding){g_intern_string("0"), 1, 64, 4};
	set_usage(run, "0", .cpu_s = 10, .starved_s = 30, .threads = 4, .main_cpu_s = 2.5,
		  .main_starved_s = 7.5);
	assert_job(profile, SHARES(0.25, [SHARE_STARVED] = 0.75), "idle_cpus",
		   "srun --cpus-per-task=4", 0.75);
	/* OpenMP has bound the main thread to the first of the four. */
	set_usage(run, "0", .cpu_s = 40, .threads = 4, .main_cpu_s = 10);
	run_rank(run, 0)->binding.threads = 0;
	assert_job(profile, SHARES(1), .is_good = true);
}

static void test_hardware_threads(void)
{
	g_autoptr(profile_t) by_core = job_with(1, 4, RUN_S);
	g_autoptr(profile_t) half = job_with(1, 4, RUN_S);

	by_core->allocation = half->allocation =
		(struct allocation){8, 1, JOB_START_S, RUN_S, .core_s = 80};
	add_busy_run(by_core, 4, 0);
	assert_job(by_core, SHARES(0.5, [SHARE_IDLE_CPUS] = 0.5), .excused = 0.5, .is_good = true);
	add_busy_run(half, 2, 0);
	assert_job(half, SHARES(0.25, [SHARE_IDLE_CPUS] = 0.75), "idle_cpus", "srun --ntasks=4",
		   0.25, .excused = 0.5);
}

static void test_cpus_left_for_memory(void)
{
	g_autoptr(profile_t) profile = job_with(1, 4, RUN_S);
	struct run *run = add_busy_run(profile, 2, 0);

	set_usage(run, ALL_RANKS, BUSY, .peak_memory_bytes = 2 * GIB);
	assert_job(profile, SHARES(0.5, [SHARE_IDLE_CPUS] = 0.5), .excused = 0.5);
	set_usage(run, ALL_RANKS, BUSY, .peak_memory_bytes = 2 * GIB - 1);
	assert_job(profile, SHARES(0.5, [SHARE_IDLE_CPUS] = 0.5), "idle_cpus");
}

static void test_gpu_job(void)
{
	g_autoptr(profile_t) profile = job_with(1, 20, RUN_S);
	struct run *run = add_busy_run(profile, 2, 0);

	run->has_gpus = true;
	set_usage(run, ALL_RANKS, .cpu_s = 1, .main_cpu_s = 1, .threads = 1, .asleep_s = 9);
	assert_job(profile, SHARES(0.01, [SHARE_ASLEEP] = 0.09, [SHARE_IDLE_CPUS] = 0.9),
		   .excused = 0.99);
	/* Rank 1 waits for half of the run, which holds up all 20 CPUs for a quarter. */
	add_calls(run, "1", "MPI_Wait", 1, 100, .seconds = 5);
	set_usage(run, "1", .cpu_s = 6, .main_cpu_s = 6, .threads = 1, .asleep_s = 4);
	assert_job(profile, SHARES(0.01, 0.025, [SHARE_ASLEEP] = 0.065, [SHARE_IDLE_CPUS] = 0.9),
		   "load_imbalance", NULL, 0.25, .excused = 0.965);
}

static void test_launch_and_serial_step(void)
{
	g_autoptr(profile_t) launch = job_with(1, 4, 15);
	g_autoptr(profile_t) serial = job_with(1, 4, 40);

	add_busy_run(launch, 4, 3);
	assert_job(launch, SHARES(2 / 3.0, [SHARE_OUTSIDE_RUNS] = 1 / 3.0), .excused = 1 / 3.0);
	add_busy_run(serial, 4, 1);
	assert_job(serial, SHARES(0.25, [SHARE_OUTSIDE_RUNS] = 0.75), "outside_mpi",
		   "after MPI_Finalize", 0.75);
	/* By accounting, something has kept one CPU busy meanwhile, and then all four. */
	serial->allocation.steps_cpu_s = 40 + 30;
	assert_job(serial, SHARES(0.25, [SHARE_OUTSIDE_RUNS] = 0.75), "outside_mpi", NULL, 0.5625,
		   .excused = 0.1875);
	serial->allocation.steps_cpu_s = 160;
	assert_job(serial, SHARES(0.25, [SHARE_OUTSIDE_RUNS] = 0.75), .excused = 0.75);
}

static void test_steps_from_accounting(void)
{
	const struct slurm_record rows[] = {
		{.state = "COMPLETED", .cpus = 4, .nodes = 1, JOB_START_S, 100, .core_s = 400},
		{true, true, 0, "meshing", "COMPLETED", .elapsed_s = 60, .core_s = 60},
		{true, true, 1, "app", "COMPLETED", .elapsed_s = 10, .core_s = 40},
		{true, true, 2, "unprofiled", "FAILED", 256, .elapsed_s = 20, .core_s = 80},
	};
	g_autoptr(GArray) records =
		g_array_append_vals(array_new(struct slurm_record), rows, G_N_ELEMENTS(rows));
	g_autoptr(profile_t) profile = job_with(1, 4, 0);

	run_rank(add_busy_run(profile, 4, 65), 0)->step = g_intern_string("1");
	ranges_append(profile->profiled_steps, 0, 1);
	allocation_apply(profile, records);
	assert_job(profile, SHARES(0.1, [SHARE_OUTSIDE_RUNS] = 0.7, [SHARE_UNKNOWN] = 0.2),
		   "outside_mpi", "Step 0 (meshing) took 60", 0.7);
}

static void test_runs_side_by_side(void)
{
	g_autoptr(profile_t) profile = job_with(2, 2, 15);

	move_to_node(add_busy_run(profile, 2, 0), ALL_RANKS, "n1");
	add_busy_run(profile, 1, 5);
	add_busy_run(profile, 1, 5);
	/* Each node is without ranks for 5 s. */
	assert_job(profile, SHARES(2 / 3.0, [SHARE_OUTSIDE_RUNS] = 1 / 3.0), "idle_cpus", NULL,
		   1 / 3.0);
}

static void test_what_was_not_measured(void)
{
	g_autoptr(profile_t) old = job_with(1, 4, RUN_S);
	g_autoptr(profile_t) lacking = job_with(2, 2, RUN_S);
	g_autoptr(profile_t) paused = job_with(1, 1, RUN_S);
	struct run *run = add_busy_run(old, 2, 0);

	set_usage_of(run, ALL_RANKS, USAGE_UNKNOWN);
	assert_job(old, SHARES([SHARE_UNKNOWN] = 1));
	add_busy_run(lacking, 2, 0)->size = 4;
	assert_job(lacking, SHARES(0.5, [SHARE_UNKNOWN] = 0.5));
	run = add_busy_run(paused, 1, 0);
	set_duration(run, 4);
	run_rank(run, 0)->paused_s = 6;
	assert_job(paused, SHARES([SHARE_UNKNOWN] = 1));
}

static void test_idle_threads(void)
{
	g_autoptr(profile_t) profile = job_with(1, 8, RUN_S);
	struct run *run = add_busy_run(profile, 2, 0);

	set_usage(run, ALL_RANKS, .cpu_s = 13, .main_cpu_s = 10, .threads = 4);
	assert_job(profile, SHARES(0.325, [SHARE_IDLE_CPUS] = 0.675), "idle_threads",
		   "busy only 10%", 0.675);
	/* The threads of rank 1 are idle only because it waits for rank 0. */
	set_usage(run, "0", .cpu_s = 40, .main_cpu_s = 10, .threads = 4);
	set_usage(run, "1", .cpu_s = 16, .main_cpu_s = 10, .threads = 4);
	add_calls(run, "1", "MPI_Wait", 1, 100, .seconds = 8);
	assert_job(profile, SHARES(0.6, 0.1, [SHARE_IDLE_CPUS] = 0.3), "load_imbalance", NULL, 0.4);
}

static void test_oversubscribed(void)
{
	g_autoptr(profile_t) pools = job_with(1, 2, RUN_S);
	g_autoptr(profile_t) shared = job_with(1, 100, RUN_S);
	struct run *run = add_busy_run(pools, 2, 0);

	for (struct rank *rank = NULL; next_rank(run, ALL_RANKS, &rank);)
		rank->binding = (struct binding){g_intern_string("0-1"), 2, 64, 4};
	set_usage(run, ALL_RANKS, .cpu_s = 10, .starved_s = 30, .threads = 4, .main_cpu_s = 2.5,
		  .main_starved_s = 7.5);
	assert_job(pools, SHARES(0.25, [SHARE_STARVED] = 0.75), "oversubscribed",
		   "OMP_NUM_THREADS=1", 0.75);
	/* One rank of a hundred has half of its CPU, and the others wait for it. */
	run = add_busy_run(shared, 100, 0);
	set_usage(run, "7", .cpu_s = 5, .starved_s = 5, .threads = 1, .main_cpu_s = 5,
		  .main_starved_s = 5);
	add_calls(run, "0-6,8-99", "MPI_Barrier", 1, 100, .seconds = 5, .is_split = true,
		  .wait_s = 5);
	add_calls(run, "7", "MPI_Barrier", 1, 100, .is_split = true);
	assert_job(shared, SHARES(0.5, 0.495, [SHARE_STARVED] = 0.005), "oversubscribed",
		   "Rank 7 had no CPU for 50%", 0.5);
}

/* Three ranks spin on two CPUs while they wait for the fourth, which sleeps. */
static void test_starving_while_waiting(void)
{
	g_autoptr(profile_t) profile = job_with(1, 4, RUN_S);
	struct run *run = add_busy_run(profile, 4, 0);

	set_usage(run, "0", .threads = 1, .asleep_s = 10);
	set_usage(run, "1-3", .cpu_s = 4, .starved_s = 2, .threads = 1, .main_cpu_s = 4,
		  .main_starved_s = 2, .asleep_s = 4);
	add_calls(run, "1-3", "MPI_Wait", 1, 100, .seconds = 6);
	assert_job(profile, SHARES([SHARE_WAITING] = 0.45, [SHARE_ASLEEP] = 0.55),
		   "load_imbalance");
}

static void test_plain_io(void)
{
	g_autoptr(profile_t) profile = job_with(1, 4, RUN_S);
	struct run *run = add_busy_run(profile, 4, 0);

	set_usage(run, ALL_RANKS, BUSY, .file_s = 1.4);
	assert_job(profile, SHARES(0.86, [SHARE_FILES] = 0.14), .is_good = true);
	set_usage(run, ALL_RANKS, BUSY, .file_s = 8, .written_bytes = 2 * GIB);
	assert_job(profile, SHARES(0.2, [SHARE_FILES] = 0.8), "io_bound", "1.00 GiB/s together",
		   0.8);
	set_usage(run, "1-3", BUSY);
	add_calls(run, "1-3", "MPI_Wait", 1, 100, .seconds = 8);
	assert_job(profile, SHARES(0.2, 0.6, [SHARE_FILES] = 0.2), "io_bound",
		   "Let all ranks share the I/O", 0.8);
	set_usage(run, "0", BUSY, .file_s = 8, .written_bytes = 2 * GIB, .io_calls = 4 << 20);
	assert_job(profile, SHARES(0.2, 0.6, [SHARE_FILES] = 0.2), "io_bound",
		   "The average call moves only 512 B", 0.8);
}

static void test_tcp(void)
{
	g_autoptr(profile_t) profile = job_with(1, 2, RUN_S);
	struct run *run = add_busy_run(profile, 2, 0);

	add_calls(run, ALL_RANKS, "MPI_Sendrecv", 1, 1, .seconds = 1.5, .bytes_each = GIB,
		  .stride = 1);
	assert_job(profile, SHARES(0.85, 0, 0.15), .is_good = true);
	run->tcp = (struct tcp_traffic){2 * GIB, .on_node_interface = "lo"};
	assert_job(profile, SHARES(0.85, 0, 0.15), "tcp", "on the interface lo", 0.15);
	/* These are connections of the program's own: too little for MPI's messages, and too much.
	 */
	run->tcp.on_node_bytes = GIB / 2;
	assert_job(profile, SHARES(0.85, 0, 0.15), .is_good = true);
	run->tcp.on_node_bytes = 20 * GIB;
	assert_job(profile, SHARES(0.85, 0, 0.15), .is_good = true);
}

static void test_memory_imbalance(void)
{
	g_autoptr(profile_t) profile = job_with(1, 4, RUN_S);
	struct run *run = add_busy_run(profile, 4, 0);

	set_usage(run, ALL_RANKS, BUSY, .peak_memory_bytes = GIB);
	set_usage(run, "2", BUSY, .peak_memory_bytes = 3 * GIB);
	assert_job(profile, SHARES(1), "memory_imbalance", "--mem=12288M");
	set_usage(run, "2", BUSY, .peak_memory_bytes = 3 * GIB - 1);
	assert_job(profile, SHARES(1), .is_good = true);
	set_usage(run, ALL_RANKS, BUSY, .peak_memory_bytes = GIB / 8);
	set_usage(run, "2", BUSY, .peak_memory_bytes = 5 * GIB);
	assert_job(profile, SHARES(1), .is_good = true);
}

static void test_failed(void)
{
	g_autoptr(profile_t) profile = job_with(1, 4, RUN_S);
	struct run *run = add_busy_run(profile, 4, 0);

	kill_after_call(run, ALL_RANKS, "MPI_Send", 1, 0.01);
	for (struct rank *rank = NULL; next_rank(run, ALL_RANKS, &rank);)
		rank->signal = SIGTERM;
	profile->ending = ending_of("CANCELLED", SIGTERM);
	assert_job(profile, SHARES(1));
	profile->ending = ending_of("TIMEOUT", SIGTERM);
	profile->ending.time_limit_s = 3600;
	assert_job(profile, SHARES(1), "failed", "--time=01:30:00");
	profile->ending = ending_of("FAILED", SIGTERM);
	run_rank(run, 2)->signal = SIGSEGV;
	assert_job(profile, SHARES(1), "failed", "Rank 2 on n0 was killed by signal 11");
}

static void test_stored_summary(void)
{
	struct summary summary = stored_summary("summary-1-budget.txt");

	assert_near(summary.budget[SHARE_COMPUTING], 0.057);
	assert_near(summary.budget[SHARE_OUTSIDE_RUNS], 0.739);
	assert_near(summary.budget[SHARE_UNKNOWN], 0);
}

static void test_summary(void)
{
	g_autoptr(profile_t) profile = job_with(1, 4, 12);
	g_autofree char *line = NULL;
	struct past_job job = {.core_s = 48};

	add_busy_run(profile, 3, 1);
	line = summary_render(complete_profile(profile));
	g_assert_nonnull(strstr(
		line, ",budget=625:0:0:0:0:0:208:167,excused=0:0:0:0:0:0:0:167,find=idle_cpus"));
	g_assert_cmpint(summary_parse(line, &job.summary), ==, COMMENT_OURS);
	past_job_classify(&job);
	assert_near(job.waste.core_s, 48 * 0.208);
	g_assert_cmpstr(job.waste.largest[0].name, ==, "idle_cpus");
	g_assert_null(job.waste.largest[1].name);
	g_assert_cmpint(summary_parse("mpi1:state=complete,a=40,b=30,c=25", &job.summary), ==,
			COMMENT_OURS);
	past_job_classify(&job);
	g_assert_true(isnan(job.summary.budget[SHARE_COMPUTING]));
	assert_near(job.waste.core_s, 15);
	g_assert_cmpstr(job.waste.largest[0].name, ==, "mpi");
	g_assert_cmpint(summary_parse("mpi1:state=complete,budget=625:0:0", &job.summary), ==,
			COMMENT_DAMAGED);
}

static void add_random_run(struct profile *profile, GRand *random)
{
	struct run *run = add_busy_run(profile, (uint32_t)g_rand_int_range(random, 1, 9),
				       g_rand_double_range(random, -2, 30));

	place_in_blocks(run, (unsigned)g_rand_int_range(random, 1, 5));
	run->size += g_rand_int_range(random, 0, 5) == 0;
	run->has_gpus = g_rand_int_range(random, 0, 5) == 0;
	for (struct rank *rank = NULL; next_rank(run, ALL_RANKS, &rank);) {
		rank->usage = (struct usage){.threads = (uint32_t)g_rand_int_range(random, 1, 4),
					     .cpu_s = g_rand_double_range(random, 0, 30),
					     .starved_s = g_rand_double_range(random, 0, 30),
					     .main_cpu_s = g_rand_double_range(random, 0, 10),
					     .main_starved_s = g_rand_double_range(random, 0, 10),
					     .file_s = g_rand_double_range(random, 0, 10),
					     .asleep_s = g_rand_double_range(random, 0, 10)};
		add_calls_of_rank(run, rank,
				  (struct calls){"MPI_Recv", 1, 10,
						 .seconds = g_rand_double_range(random, 0, 10)});
	}
}

/* The figures of a rank need not even agree with each other. */
static void test_shares_sum_to_one(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (int round = 0; round < 2000; round++) {
		g_autoptr(profile_t) profile = job_with((uint32_t)g_rand_int_range(random, 1, 5),
							(uint32_t)g_rand_int_range(random, 1, 9),
							g_rand_int_range(random, 0, 50));
		g_autoptr(budget_t) budget = NULL;
		double sum = 0;

		for (int runs = g_rand_int_range(random, 1, 4); runs > 0; runs--)
			add_random_run(profile, random);
		profile->allocation.steps_cpu_s = g_rand_double_range(random, 0, 1000);
		profile->allocation.unprofiled_core_s = g_rand_double_range(random, 0, 100);
		budget = budget_of(complete_profile(profile));
		for (int share = 0; share < SHARE_COUNT; share++) {
			g_assert_cmpfloat(budget->excused_shares[share], >=, 0);
			g_assert_cmpfloat(budget->excused_shares[share], <=,
					  budget->shares[share] + 1e-9);
			sum += budget->shares[share];
		}
		assert_near(sum, 1);
		/* No run starts before -2 s or ends after 40 s. */
		if (profile->allocation.elapsed_s >= 42)
			assert_near(budget->divided_core_s, profile->allocation.core_s);
		g_ptr_array_unref(findings_of(profile, budget));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/idle_cpus/needs-a-notable-share", test_idle_cpus);
	g_test_add_func("/idle_cpus/names-empty-nodes", test_empty_node);
	g_test_add_func("/idle_cpus/knows-a-lost-cpus-per-task", test_cpus_per_task_not_inherited);
	g_test_add_func("/idle_cpus/spares-hardware-threads", test_hardware_threads);
	g_test_add_func("/idle_cpus/spares-cpus-left-for-memory", test_cpus_left_for_memory);
	g_test_add_func("/idle_cpus/spares-a-gpu-job", test_gpu_job);
	g_test_add_func("/outside_mpi/spares-a-launch-and-busy-cpus", test_launch_and_serial_step);
	g_test_add_func("/outside_mpi/names-the-step", test_steps_from_accounting);
	g_test_add_func("/idle_threads/are-not-those-of-a-waiting-rank", test_idle_threads);
	g_test_add_func("/oversubscribed/includes-the-waiting-it-causes", test_oversubscribed);
	g_test_add_func("/oversubscribed/is-not-starving-while-waiting",
			test_starving_while_waiting);
	g_test_add_func("/io_bound/covers-plain-files", test_plain_io);
	g_test_add_func("/tcp/is-not-a-connection-of-the-program", test_tcp);
	g_test_add_func("/memory_imbalance/needs-a-factor-and-a-full-node", test_memory_imbalance);
	g_test_add_func("/failed/names-the-cause-and-not-a-victim", test_failed);
	g_test_add_func("/budget/divides-runs-side-by-side", test_runs_side_by_side);
	g_test_add_func("/budget/is-unknown-where-nothing-was-measured",
			test_what_was_not_measured);
	g_test_add_func("/budget/sums-to-one", test_shares_sum_to_one);
	g_test_add_func("/budget/goes-through-the-summary", test_summary);
	g_test_add_func("/budget/is-read-from-a-stored-summary", test_stored_summary);
	return g_test_run();
}
