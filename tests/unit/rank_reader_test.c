/* Reading a rank file that is built here, whole and damaged. */
#include <math.h>
#include <string.h>

#include "reporter/analysis/efficiency.h"
#include "reporter/codec/profile_json.h"
#include "reporter/codec/rank_file/reader.h"
#include "reporter/codec/rank_file/usage.h"
#include "tests/unit/profile_builder.h"

#define NS UINT64_C(1000000000)

#define assert_near(value, expected, margin)                                                       \
	g_assert_cmpfloat(fabs((value) - (expected)), <, margin)

struct file {
	struct rank_header header;
	struct rank_thread thread;
	struct rank_record module;
	char module_id[RANK_MODULE_ID_BYTES];
	char module_path[8];
	struct rank_site site;
};

/* Two ticks make a nanosecond. In 4 s, the rank made two sends, of 0.25 s and 0.75 s. */
static void fill(struct file *file)
{
	const uint64_t second = 2000000000;

	memset(file, 0, sizeof(*file));
	file->header = (struct rank_header){
		.magic = RANK_FILE_MAGIC,
		.version = RANK_FILE_VERSION,
		.used_bytes = sizeof(*file),
		.rank = 1,
		.size = 2,
		.before_init = {second, 0},
		.start = {2 * second, 1000000000},
		.end = {6 * second, 5000000000},
		.mpi = "MPICH Version:\t4.0.2\nMPICH Release date: ...",
		.program = "caf\xe9",
	};
	file->thread = (struct rank_thread){{RANK_RECORD_THREAD, sizeof(file->thread)},
					    .last_ticks = 5 * second,
					    .mpi_ticks = second};
	file->module = (struct rank_record){RANK_RECORD_MODULE, 2 * RANK_LINE_BYTES};
	g_strlcpy(file->module_path, "/app", sizeof(file->module_path));
	file->site = (struct rank_site){
		{RANK_RECORD_SITE, sizeof(file->site)},
		offsetof(struct file, module),
		0x1234,
		"MPI_Send",
		.stats = {1, 2, second, second / 4, second / 4 * 3, 30, 10, 20},
	};
}

static void test_whole(void)
{
	static struct file file;
	g_autoptr(run_t) run = NULL;
	const struct call_site *site;

	fill(&file);
	run = rank_reader_parse(&file.header, sizeof(file));
	g_assert_nonnull(run);
	site = run->sites->pdata[0];
	g_assert_cmpstr(run->mpi, ==, "MPICH 4.0.2");
	g_assert_cmpstr(run->program, ==, "caf\xef\xbf\xbd");
	g_assert_cmpstr(site->location.module, ==, "/app");
	assert_near(run_rank(run, 0)->elapsed_s, 4, 1e-9);
	assert_near(run_rank(run, 0)->mpi_s, 1, 1e-9);
	assert_near(site->stats.max_seconds, 0.75, 1e-9);
}

static void test_killed(void)
{
	static struct file file;
	g_autoptr(run_t) run = NULL;

	fill(&file);
	file.header.end = (struct clock_pair){0};
	file.site.stats.bytes += 20; /* the third send was killed just before it was counted */
	run = rank_reader_parse(&file.header, sizeof(file));
	g_assert_nonnull(run);
	g_assert_false(run_rank(run, 0)->finalized);
	assert_near(run_rank(run, 0)->elapsed_s, 3, 1e-9);
}

/* A third send began 3 s after MPI_Init, and the watcher saw the rank end an hour later. */
static void test_deadlocked(void)
{
	static struct file file;
	g_autoptr(run_t) run = NULL;
	const struct rank *rank;
	const struct call_site *site;

	fill(&file);
	file.header.end = (struct clock_pair){0};
	file.header.seen =
		(struct clock_pair){UINT64_C(3605) * 2000000000, UINT64_C(3604) * 1000000000};
	file.header.flags = RANK_HAS_ENDED;
	file.thread.in_call = offsetof(struct file, site);
	run = rank_reader_parse(&file.header, sizeof(file));
	g_assert_nonnull(run);
	rank = run_rank(run, 0);
	site = run->sites->pdata[0];
	g_assert_false(rank->is_lower_bound);
	assert_near(rank->elapsed_s, 3603, 1e-6);
	assert_near(rank->mpi_s, 3601, 1e-6);
	assert_near(rank->current_call.seconds, 3600, 1e-6);
	g_assert_cmpuint(site->stats.count, ==, 2);
	assert_near(site->stats.seconds, 3601, 1e-6);
	assert_near(site->stats.min_seconds, 0.25, 1e-9);
}

/* The stack would lie beyond the record, and here beyond the file. */
static void test_overlong_stack(void)
{
	static struct file file;
	g_autoptr(run_t) run = NULL;

	fill(&file);
	file.site.depth = 1;
	run = rank_reader_parse(&file.header, sizeof(file));
	g_assert_nonnull(run);
	file.site.depth = 2;
	g_assert_null(rank_reader_parse(&file.header, sizeof(file)));
}

/* Another thread paused the profile after 0.5 s, while this one was in calls that took 1 s. */
static void test_pause_during_call(void)
{
	static struct file file;
	g_autoptr(run_t) run = NULL;

	fill(&file);
	file.header.interval = RANK_INTERVAL_PAUSED | 1000000000;
	run = rank_reader_parse(&file.header, sizeof(file));
	g_assert_nonnull(run);
	assert_near(run_rank(run, 0)->elapsed_s, 1, 1e-9);
	assert_near(run_rank(run, 0)->paused_s, 3, 1e-9);
}

static void test_any_changed_byte(void)
{
	static struct file file;

	for (size_t at = 0; at < sizeof(file); at++) {
		fill(&file);
		file.header.checksum = rank_file_checksum(&file.header);
		((unsigned char *)&file)[at] ^= 0x10;
		/* The watcher may write that field at any time. */
		if (at - offsetof(struct rank_header, seen) >= sizeof(file.header.seen))
			g_assert_null(rank_reader_parse(&file.header, sizeof(file)));
		fill(&file);
		g_assert_null(rank_reader_parse(&file.header, at));
	}
}

/* A killed rank's file has no checksum. Whatever is accepted of it must not spoil the whole part.
 */
static void test_random_damage(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	static struct file file;
	unsigned accepted = 0;

	for (int round = 0; round < 5000; round++) {
		g_autoptr(profile_t) part = profile_new();
		g_autoptr(profile_t) reread = NULL;
		g_autofree char *text = NULL;
		struct run *run;

		fill(&file);
		for (int i = 0; i < 6; i++)
			((char *)&file)[g_rand_int_range(random, 0, sizeof(file))] =
				(char)g_rand_int(random);
		run = rank_reader_parse(&file.header, sizeof(file));
		if (!run)
			continue;
		accepted++;
		profile_add_run(part, run);
		text = profile_encode(part, PROFILE_AS_PART);
		reread = profile_decode(text, NULL);
		g_assert_nonnull(reread);
	}
	g_assert_cmpuint(accepted, >, 1000);
	g_assert_cmpuint(accepted, <, 5000);
}

static struct usage usage_of(struct rank_usage raw)
{
	g_autoptr(profile_t) profile = profile_new();
	struct run *run = add_run(profile, "app", 1);
	struct rank_head head = {.header = {.flags = RANK_HAS_USAGE, .start.ticks = NS}};

	head.usage.usage = raw;
	rank_usage_read(run, &head.header, 1e-9);
	return run_rank(run, 0)->usage;
}

/* The rank has run for 10 s, of which it computed for 4 s and was blocked for the rest. */
static struct usage usage_from(uint32_t known, uint64_t io_calls, uint64_t on_file,
			       uint64_t otherwise, uint64_t running)
{
	return usage_of(
		(struct rank_usage){.start = {.at_ticks = NS, .known = known},
				    .end = {11 * NS, 4 * NS, .main_cpu_ns = 4 * NS,
					    .io_calls = io_calls, .known = known},
				    .watched = {.blocked_samples = {0, on_file, otherwise},
						.all_samples = on_file + otherwise + running}});
}

static void test_missing_counters(void)
{
	uint32_t all = RANK_KNOWS_IO | RANK_KNOWS_THREADS;
	struct usage usage = usage_from(all, 1000, 20, 10, 0);

	assert_near(usage.file_s, 4, 1e-6);
	assert_near(usage.asleep_s, 2, 1e-6);
	assert_near(usage_from(all, 0, 0, 0, 0).asleep_s, 6, 1e-6);
	/* The time was stolen from the thread, since it was running whenever the watcher looked. */
	assert_near(usage_from(all, 0, 0, 0, 99).asleep_s, 0.1, 1e-6);
	g_assert_true(isnan(usage_from(all, 1000, 0, 0, 0).asleep_s));
	usage = usage_from(RANK_KNOWS_THREADS, 0, 20, 10, 0);
	g_assert_true(isnan(usage.read_bytes) && isnan(usage.file_s) && usage.starved_s == 0);
	usage = usage_from(RANK_KNOWS_IO, 0, 20, 10, 0);
	g_assert_true(isnan(usage.starved_s) && usage.threads == 0 && usage.read_bytes == 0);
	assert_near(usage.cpu_s, 4, 1e-6);
}

/* The same rank was ready to run in each of 99 samples, although it has blocked so many times. */
static struct usage usage_of_short_waits(uint32_t waits, uint64_t io_calls, uint64_t stored_bytes)
{
	uint32_t known = RANK_KNOWS_IO | RANK_KNOWS_THREADS;

	return usage_of((struct rank_usage){
		.start = {.at_ticks = NS, .known = known},
		.end = {11 * NS, 4 * NS, .main_cpu_ns = 4 * NS, .io_calls = io_calls,
			.stored_bytes = stored_bytes, .known = known, .main_waits = waits},
		.watched.all_samples = 99});
}

static void test_short_waits(void)
{
	assert_near(usage_of_short_waits(100000, 100000, 409600000).file_s, 6, 1e-6);
	assert_near(usage_of_short_waits(100000, 0, 0).asleep_s, 6, 1e-6);
	/* The calls may have been on files or on pipes. */
	g_assert_true(isnan(usage_of_short_waits(100000, 100000, 4096).file_s));
	/* The writes have gone to the page cache, and the time was stolen from the thread. */
	assert_near(usage_of_short_waits(10, 100000, 409600000).file_s, 0, 1e-6);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/rank-file/gives-its-figures-in-seconds", test_whole);
	g_test_add_func("/rank-file/of-a-killed-rank-ends-at-its-last-reading", test_killed);
	g_test_add_func("/rank-file/counts-an-hour-of-deadlock-as-mpi-time", test_deadlocked);
	g_test_add_func("/rank-file/is-refused-if-a-stack-overruns", test_overlong_stack);
	g_test_add_func("/rank-file/keeps-a-call-that-spans-a-pause", test_pause_during_call);
	g_test_add_func("/rank-file/is-refused-if-cut-or-changed", test_any_changed_byte);
	g_test_add_func("/rank-file/never-spoils-its-part", test_random_damage);
	g_test_add_func("/usage/is-unknown-where-a-counter-is-missing", test_missing_counters);
	g_test_add_func("/usage/counts-waits-that-are-too-short-for-the-samples", test_short_waits);
	return g_test_run();
}
