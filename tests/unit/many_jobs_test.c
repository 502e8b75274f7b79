/* What `nodes` and `history` conclude from constructed jobs, and the lists of nodes that they read.
 */
#include "reporter/analysis/job_history.h"
#include "reporter/analysis/job_traits.h"
#include "reporter/analysis/node_health.h"
#include "reporter/codec/summary_reader.h"
#include "reporter/codec/summary_writer.h"
#include "reporter/util/node_numbers.h"
#include "tests/unit/profile_builder.h"
#include "tests/unit/stored_summary.h"

/* Returns the names in LIST, in the order of their numbers, or NULL if it is refused. */
static char *expand(const char *list)
{
	g_autoptr(node_numbers_t) numbers = node_numbers_new();
	g_autoptr(GArray) ranges = ranges_new();
	GString *names;

	if (!node_numbers_parse(numbers, NULL, list, ranges))
		return NULL;
	names = g_string_new(NULL);
	array_for_each(const struct range, range, ranges) {
		for (uint32_t node = range->first; node <= range->last; node++) {
			g_autofree char *name = node_numbers_name(numbers, node, NULL);
			uint32_t found = 0;

			g_assert_true(node_numbers_find(numbers, NULL, name, &found));
			g_assert_cmpuint(found, ==, node);
			g_string_append_printf(names, "%s%s", names->len ? " " : "", name);
		}
	}
	return g_string_free(names, false);
}

static void test_node_lists(void)
{
	static const char *const cases[][2] = {
		{"n[8-11]", "n8 n9 n10 n11"},
		{"n[098-101,250],gpu7,login", "n098 n099 n100 n101 n250 gpu7 login"},
		{"r1c2n[0-1],r1c3n0", "r1c2n0 r1c2n1 r1c3n0"},
		{"n1,n01,n1", "n1 n01"},
		{"n[3-1]", NULL},
		{"n[1-2", NULL},
		{"n[1-2]x", NULL},
		{"n[1-99999999]", NULL},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *names = expand(cases[i][0]);

		g_assert_cmpstr(names, ==, cases[i][1]);
	}
}

/* Returns the summary of a run on four nodes in which the BUSY ranks work 6 s, and the others 5 s.
 */
static struct summary summary_with(unsigned ranks_per_node, const char *busy)
{
	g_autoptr(profile_t) profile = profile_new();
	struct run *run = add_run(profile, "app", 4 * ranks_per_node);
	g_autofree char *line = NULL;
	struct summary summary;

	place_in_blocks(run, ranks_per_node);
	for (struct rank *rank = NULL; next_rank(run, ALL_RANKS, &rank);)
		add_calls_of_rank(
			run, rank,
			(struct calls){"MPI_Barrier", 1, 10,
				       .seconds = list_has_rank(busy, rank->rank) ? 4 : 5});
	profile->allocation =
		(struct allocation){run->size, 4, .elapsed_s = RUN_S, .core_s = RUN_S * run->size};
	line = summary_render(complete_profile(profile));
	g_assert_cmpint(summary_parse(line, &summary), ==, COMMENT_OURS);
	return summary;
}

static void test_slow_nodes_of_a_job(void)
{
	struct node_comparison nodes = summary_with(4, "8-11").nodes;

	g_assert_cmpfloat(nodes.count, ==, 4);
	g_assert_cmpstr(nodes.slow[0].name, ==, "n2");
	g_assert_cmpfloat(nodes.slow[0].slowdown, ==, 1.2);
	g_assert_null(nodes.slow[1].name);
	g_assert_null(summary_with(4, "0,9").nodes.slow[0].name);
	nodes = summary_with(1, "0").nodes;
	g_assert_cmpfloat(nodes.count, ==, 3);
	g_assert_cmpstr(nodes.left_out, ==, "n0");
	g_assert_null(nodes.slow[0].name);
}

/* Returns a job of USER on n0 to n3, a minute after the one before. KEYS end its summary. */
static struct past_job job_with(const char *user, const char *program, const char *keys)
{
	static double start_unix_s = 1e9;
	g_autofree char *line =
		g_strdup_printf("mpi1:state=complete,prog=%s,ranks=4,%s", program, keys);
	struct past_job job = {"1",
			       "job",
			       "n[0-3]",
			       "cluster",
			       g_intern_string(user),
			       .start_unix_s = start_unix_s += 60,
			       .cpus = 4};

	job.comment = summary_parse(line, &job.summary);
	job.elapsed_s = job.summary.seconds;
	g_assert_cmpint(job.comment, ==, COMMENT_OURS);
	past_job_classify(&job);
	return job;
}

/* Adds COUNT jobs of USER, each of another program if IS_VARIED. Returns whether they were taken.
 */
static bool add_jobs(struct node_health *health, int count, const char *user, bool is_varied,
		     const char *keys)
{
	bool are_taken = true;

	for (int i = 0; i < count; i++) {
		g_autofree char *program = g_strdup_printf("app%d", is_varied ? i : 0);
		struct past_job job = job_with(user, program, keys);

		are_taken &= node_health_add(health, &job);
	}
	return are_taken;
}

static struct node_verdict worst_node(struct node_health *health)
{
	g_autoptr(GArray) verdicts = node_health_judge(health);

	return g_array_index(verdicts, struct node_verdict, 0);
}

static void test_forger_cannot_accuse(void)
{
	g_autoptr(node_health_t) health = node_health_new();

	add_jobs(health, 3, "honest", true, "nodes=4");
	add_jobs(health, 1, "unlucky", true, "nodes=4,slow=n1:1.09");
	add_jobs(health, 1000, "forger", true, "nodes=4,slow=n1:9.00");
	g_assert_false(add_jobs(health, 1, "forger", true, "nodes=4,slow=n7:9.00"));
	g_assert_false(add_jobs(health, 1, "forger", true, "nodes=400,slow=n1:9.00"));
	g_assert_false(worst_node(health).is_suspect);
}

static void test_forger_cannot_hide_or_inflate(void)
{
	const char *const forgeries[] = {"nodes=4", "nodes=4,slow=n2:9.00", "nodes=4,slow=n1:9.00"};

	for (size_t i = 0; i < G_N_ELEMENTS(forgeries); i++) {
		g_autoptr(node_health_t) health = node_health_new();
		struct node_verdict verdict;

		add_jobs(health, 5, "ann", false, "nodes=4,slow=n1:1.20");
		add_jobs(health, 5, "bob", false, "nodes=4,slow=n1:1.20");
		add_jobs(health, 5, "cat", false, "nodes=4,slow=n1:1.20");
		add_jobs(health, 1000, "forger", true, forgeries[i]);
		verdict = worst_node(health);
		g_assert_cmpstr(verdict.name, ==, "n1");
		g_assert_true(verdict.is_suspect);
		g_assert_cmpfloat(fabs(verdict.slowdown - 1.2), <, 1e-6);
	}
}

static void test_only_user(void)
{
	for (int is_varied = 0; is_varied < 2; is_varied++) {
		g_autoptr(node_health_t) health = node_health_new();

		add_jobs(health, 50, "ann", is_varied, "nodes=4,slow=n1:1.20");
		g_assert_cmpfloat(worst_node(health).is_suspect, ==, is_varied);
	}
}

/* Returns a letter for each job whose summary ends in one of KEYS: s if it is slower, - if it is
 * not, and ? if it is not compared. */
static char *marks_of(const char *const keys[])
{
	g_auto(job_history_t) history = job_history_new();
	GString *marks = g_string_new(NULL);

	for (; *keys; keys++) {
		struct past_job job = job_with("ann", "app", *keys);

		job_history_add(&history, &job);
	}
	job_history_compare(&history);
	array_for_each(const struct history_entry, entry, history.entries)
		g_string_append_c(marks, isnan(entry->is_slower) ? '?'
					 : entry->is_slower	 ? 's'
								 : '-');
	return g_string_free(marks, false);
}

#define LIKE(seconds) "args=1,calls=1000,bytes=8000,secs=" #seconds
#define assert_marks(expected, ...)                                                                \
	do {                                                                                       \
		g_autofree char *marks = marks_of((const char *[]){__VA_ARGS__, NULL});            \
		g_assert_cmpstr(marks, ==, expected);                                              \
	} while (0)

static void test_slower_jobs(void)
{
	assert_marks("---sssss", LIKE(100), LIKE(101), LIKE(99), LIKE(130), LIKE(130), LIKE(130),
		     LIKE(130), LIKE(130));
	assert_marks("s---", LIKE(130), LIKE(100), LIKE(101), LIKE(99));
	assert_marks("-----", LIKE(100), LIKE(115), LIKE(85), LIKE(105), LIKE(125));
	assert_marks("???", LIKE(100), LIKE(100), LIKE(200));
}

static void test_unlike_jobs(void)
{
	assert_marks("----????s", LIKE(100), LIKE(100), LIKE(100), LIKE(100),
		     "args=2,calls=1000,bytes=8000,secs=200",
		     "args=1,calls=1100,bytes=8000,secs=200",
		     "args=1,calls=1000,bytes=9000,secs=200", "secs=200",
		     "args=1,calls=1010,bytes=8080,secs=200");
}

/* The sample is of amdahl.c: four ranks on four nodes, of which n3 took 1.5 times as long. Each
 * rank made five barriers, and five sums of four bytes. */
static void test_stored_summary(void)
{
	struct summary summary = stored_summary("summary-1-nodes.txt");

	g_assert_cmpfloat(summary.fingerprint.calls, ==, 40);
	g_assert_cmpfloat(summary.fingerprint.bytes, ==, 80);
	g_assert_cmpfloat(summary.nodes.count, ==, 3);
	g_assert_cmpstr(summary.nodes.left_out, ==, "n1");
	g_assert_cmpstr(summary.nodes.slow[0].name, ==, "n3");
	g_assert_cmpfloat(summary.nodes.slow[0].slowdown, ==, 1.5);
	g_assert_null(summary.nodes.slow[1].name);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/nodes/are-read-from-lists-as-slurm-writes-them", test_node_lists);
	g_test_add_func("/nodes/are-slow-in-a-job-by-their-median-rank", test_slow_nodes_of_a_job);
	g_test_add_func("/nodes/are-read-from-a-stored-summary", test_stored_summary);
	g_test_add_func("/nodes/are-not-accused-by-a-forger", test_forger_cannot_accuse);
	g_test_add_func("/nodes/are-neither-hidden-nor-made-slower-by-a-forger",
			test_forger_cannot_hide_or_inflate);
	g_test_add_func("/nodes/of-a-single-user-take-several-programs", test_only_user);
	g_test_add_func("/history/marks-what-is-slower-beyond-the-noise", test_slower_jobs);
	g_test_add_func("/history/compares-only-like-inputs", test_unlike_jobs);
	return g_test_run();
}
