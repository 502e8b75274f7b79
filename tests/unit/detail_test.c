/* The matrix and the waiting of runs that are too large or too odd to start in a test. */
#include <math.h>

#include "reporter/analysis/efficiency.h"
#include "reporter/analysis/waiting/waiting.h"
#include "reporter/codec/profile_json.h"

#define assert_near(value, expected) g_assert_cmpfloat(fabs((value) - (expected)), <, 1e-6)

/* It runs for 10 s on one CPU, and spends all its MPI time at one site. */
static struct run *rank_of(uint32_t size, uint32_t number, uint32_t node, const char *call,
			   uint64_t count, double mpi_s)
{
	g_autofree char *host = g_strdup_printf("n%u", node);
	struct run *run = run_new();
	struct rank rank = {.rank = number,
			    .host = g_intern_string(host),
			    .finalized = true,
			    .elapsed_s = 10,
			    .mpi_s = mpi_s};

	run->id = run->program = run->command = run->mpi = rank.program = g_intern_string("app");
	run->size = size;
	run->cpus = 1;
	run->matrix = matrix_new();
	g_array_append_val(run->ranks, rank);
	g_ptr_array_add(run->sites,
			site_of_rank(g_intern_string(call), (struct location){0},
				     (struct call_stats){.count = count, .seconds = mpi_s},
				     number));
	return run;
}

static void add_link(struct run *run, uint32_t to, uint64_t bytes)
{
	g_array_append_vals(run->matrix.links,
			    &(struct link){run_rank(run, 0)->rank, to, {1, bytes}}, 1);
	run_site(run, 0)->stats.bytes += bytes;
	run_rank(run, 0)->partners++;
}

/* Each rank spends 4 s on sending 1 GB to the rank that is STRIDE further on. As in a job, each
 * node condenses its part, and the whole is condensed again. */
static struct profile *ring(uint32_t nodes, uint32_t each, uint32_t stride, unsigned max_links)
{
	struct profile *profile = profile_new();
	uint32_t size = nodes * each;

	for (uint32_t node = nodes; node-- > 0;) {
		g_autoptr(profile_t) part = profile_new();

		for (uint32_t rank = node * each; rank < (node + 1) * each; rank++) {
			struct run *run = rank_of(size, rank, node, "MPI_Send", 1, 4);

			add_link(run, (rank + stride) % size, 1000000000);
			profile_add_run(part, run);
		}
		matrix_condense(part->runs->pdata[0], max_links);
		profile_merge(profile, part);
	}
	profile_sort(profile);
	matrix_condense(profile->runs->pdata[0], max_links);
	return profile;
}

static void test_matrix_by_node(void)
{
	g_autoptr(profile_t) profile = ring(20, 100, 1, MATRIX_MAX_LINKS);
	const struct run *run = profile->runs->pdata[0];

	g_assert_cmpuint(run->matrix.links->len, ==, 40);
	for (unsigned i = 0; i < run->matrix.links->len; i++) {
		const struct link *link = matrix_link(&run->matrix, i);

		g_assert_cmpuint(link->from, ==, (uint64_t)(i / 2) * 100);
		g_assert_true(link->to == link->from || link->to == (link->from + 100) % 2000);
		g_assert_cmpuint(link->flow.count, ==, link->to == link->from ? 99 : 1);
	}
	assert_near(matrix_traffic(run).off_node_share, 0.01);
}

static void test_bounded_matrix(void)
{
	g_autoptr(profile_t) profile = ring(4, 10, 3, 6);
	const struct run *run = profile->runs->pdata[0];

	g_assert_cmpuint(run->matrix.links->len, ==, 6);
	g_assert_cmpuint(matrix_traffic(run).all.count, ==, 40);
	assert_near(matrix_traffic(run).off_node_share, 0.3);
}

/* Groups of 4 ranks make 40 barriers of 10 ms each. In each, three wait 200 ms more for the fourth.
 */
static struct profile *barriers_in_groups(uint32_t size, uint32_t seen)
{
	struct profile *profile = profile_new();

	for (uint32_t rank = 0; rank < seen; rank++) {
		struct run *run = rank_of(size, rank, 0, "MPI_Barrier", 40, 40 * 0.01 + 30 * 0.2);
		struct sketch *sketch = &run_site(run, 0)->sketch;

		*sketch = sketch_new(RANK_INSTANCES_ALL);
		for (uint64_t call = 0; call < 40; call++) {
			uint64_t name =
				(40 * (uint64_t)(rank / 4) + call) * UINT64_C(0x9e3779b97f4a7c15) >>
				1;

			g_array_append_vals(
				sketch->instances,
				&(struct collective_instance){name, RANK_INSTANCE_MIN_WEIGHT, 4, 1,
							      call % 4 == rank % 4 ? 0.01 : 0.21},
				1);
		}
		profile_add_run(profile, run);
	}
	profile_sort(profile);
	g_assert_cmpuint(run_site((struct run *)profile->runs->pdata[0], 0)->sketch.instances->len,
			 <=, 256);
	waiting_estimate(profile->runs->pdata[0], NULL);
	return profile;
}

static void test_waiting_in_many_communicators(void)
{
	g_autoptr(profile_t) profile = barriers_in_groups(2000, 2000);

	assert_near(efficiency_of(time_sums_of_profile(profile)).wait_share, 0.6);
}

static void test_waiting_without_a_member(void)
{
	g_autoptr(profile_t) profile = barriers_in_groups(4, 3);

	g_assert_true(isnan(efficiency_of(time_sums_of_profile(profile)).wait_share));
}

/* Two addresses of one line can be joined only through the per-rank statistics of a part. */
static void test_per_rank_of_large_part(void)
{
	g_autoptr(profile_t) part = profile_new();
	g_autoptr(profile_t) read = NULL;
	struct run *run = run_new();
	g_autofree char *text = NULL;
	const struct call_site *line;

	run->id = run->program = run->command = run->mpi = g_intern_string("x");
	run->size = 5000;
	g_array_append_vals(run->ranks,
			    &(struct rank){4000, run->id, run->id, .current_call.seconds = NAN}, 1);
	for (unsigned i = 0; i < 4; i++) {
		struct location location = {run->id, .offset = i / 2, .file = run->id, .line = 7};
		struct call_stats stats = {1, .seconds = 0.25 * (i + 1),
					   .bytes = UINT64_C(1) << (40 + i)};

		g_ptr_array_add(run->sites, site_of_rank(g_intern_string("MPI_Send"), location,
							 stats, 4000 + i % 2));
	}
	g_ptr_array_add(part->runs, run);
	text = profile_encode(part, PROFILE_AS_PART);
	read = profile_decode(text, NULL);
	run_join_sites(read->runs->pdata[0]);
	line = run_site((struct run *)read->runs->pdata[0], 0);
	g_assert_nonnull(strstr(text, "packed_cells"));
	g_assert_cmpuint(line->spread.ranks, ==, 2);
	g_assert_cmpfloat(line->spread.seconds.min, ==, 1);
	g_assert_cmpfloat(line->spread.seconds.max, ==, 1.5);
	g_assert_cmpuint(line->spread.seconds.max_rank, ==, 4001);
	g_assert_cmpfloat(line->spread.bytes.max, ==, 0x1p41 + 0x1p43);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/matrix/is-by-node-above-1024-ranks", test_matrix_by_node);
	g_test_add_func("/matrix/keeps-its-totals-when-links-are-left-out", test_bounded_matrix);
	g_test_add_func("/waiting/is-right-over-500-communicators",
			test_waiting_in_many_communicators);
	g_test_add_func("/waiting/is-unknown-without-a-member", test_waiting_without_a_member);
	g_test_add_func("/per-rank/of-large-part", test_per_rank_of_large_part);
	return g_test_run();
}
