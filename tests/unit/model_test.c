/* Merging, the metrics, the summary and attempts, on profiles that are built here. */
#include <math.h>
#include <string.h>

#include "reporter/analysis/efficiency.h"
#include "reporter/codec/summary_reader.h"
#include "reporter/codec/summary_writer.h"
#include "reporter/model/attempts.h"
#include "tests/unit/stored_summary.h"

#define assert_near(value, expected) g_assert_cmpfloat(fabs((value) - (expected)), <, 1e-9)

static void add_site(struct run *run, const char *name, uint64_t offset, double seconds)
{
	/* Addresses 10 to 19 are line 1, and so on. */
	struct location location = {"/app", "ab", offset, "main", "/app.c", (unsigned)offset / 10,
				    false};
	struct call_stats stats = {1, seconds, seconds, seconds, 8, 8, .max_bytes = 8};

	g_ptr_array_add(run->sites, site_of_rank(g_intern_string(name), location, stats,
						 run_rank(run, 0)->rank));
}

/* One rank with one CPU, which spends its MPI time in one call. */
static struct run *rank_of(const char *id, uint32_t size, uint32_t number, double elapsed_s,
			   double mpi_s)
{
	struct run *run = run_new();
	struct rank rank = {.rank = number,
			    .host = "n1",
			    .program = number ? "worker" : "app",
			    .finalized = true,
			    .elapsed_s = elapsed_s,
			    .mpi_s = mpi_s};

	run->id = g_intern_string(id);
	run->size = size;
	run->program = run->command = number ? "worker" : "app";
	run->mpi = "Open MPI 4.1.4";
	run->cpus = 1;
	g_array_append_val(run->ranks, rank);
	add_site(run, "MPI_Barrier", 10, mpi_s);
	return run;
}

/* Ranks that work 1, 2, 3 and 4 s of 5. */
static struct profile *uneven_profile(void)
{
	struct profile *profile = profile_new();

	for (uint32_t rank = 0; rank < 4; rank++)
		profile_add_run(profile, rank_of("uneven", 4, rank, 5, 4 - rank));
	return profile;
}

static void test_metrics(void)
{
	g_autoptr(profile_t) profile = uneven_profile();
	struct efficiency efficiency = efficiency_of(time_sums_of_profile(profile));

	assert_near(efficiency.mpi_share, 10.0 / 20);
	assert_near(efficiency.load_balance, 2.5 / 4);
	assert_near(efficiency.communication, 4.0 / 5);
	assert_near(efficiency.parallel, 2.5 / 5);
}

static void test_metrics_over_runs(void)
{
	g_autoptr(profile_t) profile = uneven_profile();
	struct efficiency efficiency;

	/* A perfect run on 2 CPUs for 10 s, and a long world of one, which must not count. */
	profile_add_run(profile, rank_of("perfect", 2, 0, 10, 0));
	profile_add_run(profile, rank_of("perfect", 2, 1, 10, 0));
	profile_add_run(profile, rank_of("alone", 1, 0, 60, 0));
	efficiency = efficiency_of(time_sums_of_profile(profile));
	assert_near(efficiency.parallel, (10.0 + 20) / (20 + 20));
	assert_near(efficiency.load_balance, (10.0 + 20) / (16 + 20));
	assert_near(efficiency.mpi_share, 10.0 / (20 + 20 + 60));
	g_assert_true(isnan(efficiency_of(time_sums_of_run(profile->runs->pdata[2])).parallel));
}

static void test_repeats(void)
{
	g_autoptr(profile_t) profile = profile_new();
	static const uint32_t ranks[] = {0, 0, 1, 1};

	for (size_t i = 0; i < G_N_ELEMENTS(ranks); i++)
		profile_add_run(profile, rank_of("same", 2, ranks[i], i % 2 ? 7 : 3, 0));
	g_assert_cmpuint(profile->runs->len, ==, 2);
	g_assert_cmpint(profile_state(profile), ==, PROFILE_COMPLETE);
	assert_near(time_sums_of_run(profile->runs->pdata[0]).elapsed_s, 6);
	assert_near(time_sums_of_run(profile->runs->pdata[1]).elapsed_s, 14);
}

/* A part of one rank, whose line 2 has two addresses. The times are exact in binary. */
static struct profile *part_of_rank(uint32_t size, uint32_t rank)
{
	struct profile *part = profile_new();
	struct run *run = rank_of("run", size, rank, 9000, 1);

	add_site(run, "MPI_Send", 20, 2.0 * rank);
	add_site(run, "MPI_Send", 21, (double)(size - rank));
	profile_add_run(part, run);
	return part;
}

static struct profile *merged_in_order(uint32_t size, guint32 seed)
{
	struct profile *profile = profile_new();
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	g_autofree uint32_t *order = g_new0(uint32_t, size);

	for (uint32_t i = 0; i < size; i++) {
		uint32_t other = (uint32_t)g_rand_int_range(random, 0, (gint32)i + 1);

		order[i] = order[other];
		order[other] = i;
	}
	for (uint32_t i = 0; i < size; i++) {
		g_autoptr(profile_t) part = part_of_rank(size, order[i]);

		profile_merge(profile, part);
	}
	profile_sort(profile);
	return profile;
}

static void test_large_run(void)
{
	for (uint32_t size = 1024; size <= 1025; size++) {
		g_autoptr(profile_t) profile = merged_in_order(size, 1);
		const struct run *run = profile->runs->pdata[0];
		const struct call_site *send = run->sites->pdata[0];

		g_assert_cmpuint(run->sites->len, ==, 2);
		g_assert_cmpuint(send->stats.count, ==, 2 * (uint64_t)size);
		g_assert_cmpint(send->per_rank != NULL, ==, size == 1024);
		/* Each rank spent size + rank seconds on the line. */
		g_assert_cmpuint(send->spread.ranks, ==, size);
		g_assert_cmpuint(send->spread.seconds.min_rank, ==, 0);
		g_assert_cmpuint(send->spread.seconds.max_rank, ==, size - 1);
		assert_near(send->spread.seconds.min, size);
		assert_near(send->spread.seconds.max, 2.0 * size - 1);
	}
}

static void test_summary(void)
{
	g_autoptr(profile_t) profile = uneven_profile();
	g_autofree char *line = summary_render(profile);
	g_autofree char *scaled = NULL;
	g_autofree char *instance = stored_summary_line("summary-1.txt");
	struct summary read;

	g_assert_true(g_str_has_prefix(line, instance));
	g_assert_true(g_regex_match_simple(
		"^,find=load_imbalance,args=[0-9a-f]{8},build=[0-9a-f]{8},calls=4,bytes=32,read=0$",
		line + strlen(instance), 0, 0));
	g_assert_cmpint(summary_parse("mpi1:state=complete,wait=0.375,find=stuck", &read), ==,
			COMMENT_OURS);
	assert_near(read.wait_share, 0.375);
	g_assert_cmpstr(read.finding, ==, "stuck");
	g_assert_cmpint(summary_parse(instance, &read), ==, COMMENT_OURS);
	g_assert_cmpstr(read.program, ==, "app");
	g_assert_cmpstr(read.library, ==, "open-mpi-4.1.4");
	g_assert_cmpstr(read.calls[0].name, ==, "MPI_Barrier");
	assert_near(read.ranks, 4);
	assert_near(read.loss.parallel, 0.5);
	assert_near(read.loss.imbalance_core_s, 6);
	assert_near(read.loss.communication_core_s, 4);
	g_assert_cmpint(summary_parse("mpi1:state=nompi,later=1", &read), ==, COMMENT_OURS);
	g_assert_true(isnan(read.mpi_share));
	g_assert_cmpint(summary_parse("mpi1:state=complete,pe=1.5", &read), ==, COMMENT_DAMAGED);
	g_assert_cmpint(summary_parse("JS1:H4sIA", &read), ==, COMMENT_FOREIGN);
	/* That is 10 core-seconds, with the one more second that the job may have had. */
	profile->allocation = (struct allocation){2, 1, .elapsed_s = 4, .core_s = 8};
	scaled = summary_render(profile);
	g_assert_nonnull(
		strstr(scaled, ",pe=0.500,lb=0.625,ce=0.800,runs=1,a=10.0,b=8.000,c=5.000,"));
}

static void test_longest_summary(void)
{
	g_autoptr(profile_t) profile = profile_new();
	g_autofree char *quotes = g_strnfill(500, '\'');
	g_autofree char *line = NULL;

	for (uint32_t rank = 0; rank < 2; rank++) {
		struct run *run = rank_of("long", INT32_MAX, rank, 4e14, 1e14);

		run->program = run->mpi = quotes;
		run_rank(run, 0)->other_threads_s = 1e17;
		for (int i = 0; i < 3; i++)
			add_site(run, quotes + i, 30, 1e18);
		profile_add_run(profile, run);
	}
	profile->allocation = (struct allocation){7, 7, .elapsed_s = 9e14, .core_s = 63e14};
	line = summary_render(profile);
	g_assert_true(summary_is_valid(line));
	g_assert_nonnull(strstr(line, ",budget="));
	g_assert_false(summary_is_valid("mpi1:prog=x',admin_comment='y"));
	g_assert_false(summary_is_valid("mpi1:a\nb"));
	g_assert_false(summary_is_valid("state=complete"));
}

/* Parts that last 2 s. Returns each attempt as its number of parts, and its record's letter. */
static char *group(const int64_t starts[], size_t count, const struct job_record known[],
		   size_t known_count)
{
	g_autoptr(GArray) parts = array_new(struct part);
	g_autoptr(GArray) records = array_new(struct job_record);
	g_autoptr(GPtrArray) attempts = NULL;
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < count; i++)
		g_array_append_vals(
			parts,
			&(struct part){.start_unix_s = starts[i], .end_unix_s = starts[i] + 2}, 1);
	g_array_append_vals(records, known, (unsigned)known_count);
	attempts = attempts_of(parts, records);
	for (unsigned i = 0; i < attempts->len; i++) {
		const struct attempt *attempt = attempts->pdata[i];

		g_string_append_printf(
			text, "%u%c", attempt->parts->len,
			attempt->record
				? 'A' + (int)(attempt->record - (struct job_record *)records->data)
				: '?');
	}
	return g_string_free(text, false);
}

static void test_attempts(void)
{
	static const int64_t starts[] = {1030, 999, 1031, 1001, 1029};
	const struct job_record first = {.start_unix_s = 1000, .end_unix_s = 1003};
	const struct job_record ended[] = {first, {.start_unix_s = 1030, .end_unix_s = 1033}};
	const struct job_record lagging[] = {first, {0}};
	const struct job_record ancient[] = {{.start_unix_s = 10, .end_unix_s = 20}};
	g_autofree char *by_records = group(starts, 5, ended, 2);
	g_autofree char *by_one_record = group(starts, 5, lagging, 2);
	g_autofree char *by_time = group(starts, 5, ancient, 1);

	g_assert_cmpstr(by_records, ==, "2A3B");
	g_assert_cmpstr(by_one_record, ==, "2A3?");
	g_assert_cmpstr(by_time, ==, "2?3?");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/metrics/follow-their-definitions", test_metrics);
	g_test_add_func("/metrics/weigh-runs-by-core-time", test_metrics_over_runs);
	g_test_add_func("/merge/a-rank-seen-twice-starts-the-next-run", test_repeats);
	g_test_add_func("/merge/keeps-the-spread-where-it-drops-per-rank-statistics",
			test_large_run);
	g_test_add_func("/summary/has-the-figures-within-the-allocation", test_summary);
	g_test_add_func("/summary/is-valid-at-its-longest", test_longest_summary);
	g_test_add_func("/attempts/go-by-records-or-else-by-time", test_attempts);
	return g_test_run();
}
