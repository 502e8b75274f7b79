/* Random jobs, whose parts are merged in random orders. All times are whole sixty-fourths of a
 * second, so that sums are exact and the results can be compared to the letter. */
#include <math.h>

#include "reporter/codec/profile_json.h"
#include "reporter/codec/summary_writer.h"
#include "reporter/pipeline/job/merge_parts.h"
#include "reporter/render/text/report.h"

enum {
	JOBS = 100,
	ORDERS = 5,
	MAX_NODES = 6
};

struct job {
	GRand *random;
	struct profile *parts[MAX_NODES];
	int node_count;
	uint64_t call_count;
};

static uint32_t below(struct job *job, uint32_t limit)
{
	return (uint32_t)g_rand_int_range(job->random, 0, (gint32)limit);
}

static const char *one_of(struct job *job, const char *first, const char *second)
{
	return g_intern_string(below(job, 2) ? first : second);
}

/* Few values, so that there are ties. */
static double some_seconds(struct job *job)
{
	return below(job, 4) * 21 / 64.0;
}

/* A line has several addresses, and some addresses have no line. */
static struct location some_location(struct job *job)
{
	uint32_t offset = below(job, 12);
	struct location location = {.module = g_intern_string("/no/app"), .offset = offset};

	if (offset < 9) {
		location.file = g_intern_string("app.c");
		location.line = offset / 3 + 1;
	}
	return location;
}

static struct sketch some_sketch(struct job *job, uint32_t size, double each_s)
{
	struct sketch sketch = sketch_new(RANK_INSTANCES_ALL);
	uint32_t members = below(job, 2) ? 1 : size;

	g_array_append_vals(sketch.instances,
			    &(struct collective_instance){
				    members == 1 ? g_rand_int(job->random) : below(job, 2),
				    RANK_INSTANCE_MIN_WEIGHT, members, 1, each_s},
			    1);
	return sketch;
}

static void add_traffic(struct job *job, struct run *run, const struct rank *rank)
{
	run->matrix = matrix_new();
	for (uint32_t left = below(job, 4); left > 0; left--)
		g_array_append_vals(
			run->matrix.links,
			&(struct link){rank->rank, below(job, run->size), {1, below(job, 100)}}, 1);
	run->timeline = timeline_of_rank((struct milestone[]){{0, 0},
							      {rank->mpi_s, rank->mpi_s},
							      {rank->elapsed_s, rank->mpi_s}},
					 3);
}

static void add_sites(struct job *job, struct run *run, uint32_t rank)
{
	for (uint32_t left = below(job, 6); left > 0; left--) {
		uint64_t count = below(job, 3);
		uint64_t bytes = count ? below(job, 100) : 0;
		double each_s = some_seconds(job);
		struct call_stats stats = {count,
					   (double)MAX(count, 1) * each_s,
					   count ? each_s : 0,
					   each_s,
					   count * bytes,
					   bytes,
					   bytes,
					   .split_s = 0};
		struct call_site *site = site_of_rank(one_of(job, "MPI_Send", "MPI_Barrier"),
						      some_location(job), stats, rank);

		job->call_count += count;
		site->sizes = sizes_from_extremes(&stats);
		if (count && function_traits(site->name)->synchronizes)
			site->sketch = some_sketch(job, run->size, each_s);
		g_ptr_array_add(run->sites, site);
	}
}

static struct current_call some_current_call(struct job *job, uint32_t size)
{
	struct current_call current = {.name = g_intern_string("MPI_Waitall"),
				       .location = some_location(job),
				       .is_inside = below(job, 4) > 0,
				       .seconds = some_seconds(job),
				       .peers = array_new(struct peer)};

	for (uint32_t rank = below(job, 2); rank < size; rank += 1 + below(job, 3)) {
		struct peer peer = {rank, below(job, 3), below(job, 3), below(job, 2), true};

		g_array_append_val(current.peers, peer);
		if (!current.waiting_for)
			current.waiting_for = array_new(uint32_t);
		g_array_append_val(current.waiting_for, rank);
	}
	return current;
}

static void add_rank(struct job *job, const char *id, uint32_t size, uint32_t number, int node,
		     bool finishes)
{
	g_autofree char *host = g_strdup_printf("n%d", node);
	struct run *run = run_new();
	struct rank rank = {.rank = number,
			    .host = g_intern_string(host),
			    .program = one_of(job, "ocean", "ice"),
			    .step = one_of(job, "0", "batch"),
			    .finalized = finishes,
			    .elapsed_s = 1 + some_seconds(job),
			    .mpi_s = some_seconds(job),
			    .current_call = finishes ? (struct current_call){.seconds = NAN}
						     : some_current_call(job, size)};

	run->id = id;
	run->size = size;
	run->program = run->command = run->mpi = rank.program;
	run->start_unix_s = 1000 + below(job, 2);
	run->cpus = 1;
	g_array_append_val(run->ranks, rank);
	add_sites(job, run, number);
	add_traffic(job, run, &rank);
	run_join_sites(run);
	profile_add_run(job->parts[node], run);
}

/* Some runs are started twice under one id, some are killed, and some lack a rank. */
static void add_run(struct job *job, uint32_t number)
{
	g_autofree char *id = g_strdup_printf("run%u", number);
	uint32_t size = 1 + below(job, 12);
	uint32_t starts = 1 + (below(job, 4) == 0);
	bool finishes = below(job, 2);

	for (uint32_t rank = 0; rank < size; rank++) {
		int node = (int)below(job, (uint32_t)job->node_count);

		for (uint32_t left = below(job, 10) ? starts : 0; left > 0; left--)
			add_rank(job, g_intern_string(id), size, rank, node, finishes);
	}
}

/* The parts as the store holds them. */
static GPtrArray *random_parts(struct job *job)
{
	GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);

	job->node_count = 2 + (int)below(job, MAX_NODES - 1);
	for (int node = 0; node < job->node_count; node++) {
		job->parts[node] = profile_new();
		job->parts[node]->damaged_files = below(job, 20) == 0;
	}
	for (uint32_t left = 1 + below(job, 4); left > 0; left--)
		add_run(job, left);
	for (int node = 0; node < job->node_count; node++) {
		profile_sort(job->parts[node]);
		g_ptr_array_add(texts, profile_encode(job->parts[node], PROFILE_AS_PART));
		profile_free(job->parts[node]);
	}
	return texts;
}

static void shuffle(struct job *job, GPtrArray *texts)
{
	for (unsigned i = 1; i < texts->len; i++) {
		uint32_t other = below(job, i + 1);
		void *kept = texts->pdata[i];

		texts->pdata[i] = texts->pdata[other];
		texts->pdata[other] = kept;
	}
}

/* Returns all that a user could see of the result. */
static char *merge(const struct job *job, const GPtrArray *texts)
{
	g_autoptr(symbols_t) symbols = symbols_new(NULL);
	g_autoptr(profile_t) profile = profile_new();
	g_autofree char *json = NULL;
	g_autofree char *report = NULL;
	g_autofree char *summary = NULL;
	uint64_t call_count = 0;

	for (unsigned i = 0; i < texts->len; i++) {
		g_autoptr(profile_t) part = profile_decode(texts->pdata[i], NULL);

		g_assert_nonnull(part);
		merge_part(profile, symbols, part);
	}
	merge_complete(profile, symbols);
	for (unsigned r = 0; r < profile->runs->len; r++) {
		const struct run *run = profile->runs->pdata[r];

		for (unsigned i = 0; i < run->sites->len; i++)
			call_count += ((const struct call_site *)run->sites->pdata[i])->stats.count;
	}
	g_assert_cmpuint(call_count, ==, job->call_count);
	json = profile_encode(profile, PROFILE_COMPACT);
	report = report_render(profile, true);
	summary = summary_render(profile);
	return g_strjoin("\n", json, report, summary, NULL);
}

static void test_any_order(void)
{
	for (guint32 seed = 0; seed < JOBS; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		struct job job = {.random = random};
		g_autoptr(GPtrArray) texts = random_parts(&job);
		g_autofree char *expected = merge(&job, texts);

		for (int order = 0; order < ORDERS; order++) {
			g_autofree char *actual = NULL;

			shuffle(&job, texts);
			actual = merge(&job, texts);
			g_assert_cmpstr(actual, ==, expected);
		}
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/merge/gives-the-same-in-any-order", test_any_order);
	return g_test_run();
}
