#include "reporter/analysis/node_health.h"

#include <math.h>

#include "reporter/util/intern.h"
#include "reporter/util/node_numbers.h"

enum {
	/* The nodes are judged in batches that have about so many observations together. */
	BATCH_OBSERVATIONS = 1 << 19
};

#define NO_NODE UINT32_MAX

struct slow_number {
	uint32_t node;
	float slowdown;
};

struct compared_job {
	uint32_t start_unix_s;
	uint32_t source;
	uint32_t first_range, first_slow; /* indexes into the arrays of struct node_health */
	uint32_t range_count : 29, slow_count : 3;
	float chance;
};

struct node_health {
	struct node_numbers *numbers;
	GArray *jobs;	    /* of struct compared_job */
	GArray *ranges;	    /* the nodes that each job has compared */
	GArray *slow;	    /* of struct slow_number */
	GArray *job_counts; /* of uint32_t, for each node */
	GArray *sources;    /* of struct source */
	/* These map a user, a program, and the two together, to a number. */
	GHashTable *users, *programs, *source_numbers;
	GArray *nodes_of_job; /* working memory */
};

struct node_health *node_health_new(void)
{
	struct node_health *health = g_new(struct node_health, 1);

	*health = (struct node_health){node_numbers_new(),
				       array_new(struct compared_job),
				       ranges_new(),
				       array_new(struct slow_number),
				       array_new(uint32_t),
				       array_new(struct source),
				       g_hash_table_new(NULL, NULL),
				       g_hash_table_new(NULL, NULL),
				       g_hash_table_new(NULL, NULL),
				       ranges_new()};
	return health;
}

void node_health_free(struct node_health *health)
{
	node_numbers_free(health->numbers);
	g_array_unref(health->jobs);
	g_array_unref(health->ranges);
	g_array_unref(health->slow);
	g_array_unref(health->job_counts);
	g_array_unref(health->sources);
	g_hash_table_unref(health->users);
	g_hash_table_unref(health->programs);
	g_hash_table_unref(health->source_numbers);
	g_array_unref(health->nodes_of_job);
	g_free(health);
}

/* Numbers the keys from 0, in the order in which they first come. */
static uint32_t number_in(GHashTable *numbers, const void *key)
{
	void *number;

	if (!g_hash_table_lookup_extended(numbers, key, NULL, &number)) {
		number = GUINT_TO_POINTER(g_hash_table_size(numbers));
		g_hash_table_insert(numbers, (void *)key, number);
	}
	return GPOINTER_TO_UINT(number);
}

static uint32_t source_of(struct node_health *health, const struct past_job *job)
{
	struct source source = {number_in(health->users, job->user),
				number_in(health->programs, job->summary.program)};
	/* GLib hashes only the lower half of a pointer. */
	uint64_t key = (uint64_t)source.user << 32 |
		       (uint32_t)(source.program + source.user * 2654435761U);
	uint32_t number = number_in(health->source_numbers, GSIZE_TO_POINTER(key));

	if (number == health->sources->len)
		g_array_append_val(health->sources, source);
	return number;
}

/* A summary can speak only of the nodes that Slurm gave its job. */
static uint32_t find_own_node(struct node_health *health, const struct past_job *job,
			      const char *name)
{
	uint32_t node;

	return name && node_numbers_find(health->numbers, job->cluster, name, &node) &&
			       ranges_contain(health->nodes_of_job, node)
		       ? node
		       : NO_NODE;
}

static void add_range(struct node_health *health, uint32_t first, uint32_t end)
{
	if (first < end)
		g_array_append_vals(health->ranges, &(struct range){first, end - 1}, 1);
	for (uint32_t node = first; node < end; node++)
		g_array_index(health->job_counts, uint32_t, node)++;
}

bool node_health_add(struct node_health *health, const struct past_job *job)
{
	const struct node_comparison *nodes = &job->summary.nodes;
	struct compared_job compared = {(uint32_t)job->start_unix_s,
					.first_range = health->ranges->len,
					.first_slow = health->slow->len};
	struct slow_number slow[MAX_SLOW_NODES];
	unsigned slow_count = 0;
	uint32_t left_out;

	if (nodes->count < 2 || !job->node_list ||
	    !node_numbers_parse(health->numbers, job->cluster, job->node_list,
				health->nodes_of_job))
		return false;
	left_out = find_own_node(health, job, nodes->left_out);
	if (nodes->count + (left_out != NO_NODE) != ranges_count(health->nodes_of_job))
		return false;
	for (; slow_count < MAX_SLOW_NODES && nodes->slow[slow_count].name; slow_count++) {
		slow[slow_count] = (struct slow_number){
			find_own_node(health, job, nodes->slow[slow_count].name),
			(float)nodes->slow[slow_count].slowdown};
		if (slow[slow_count].node == NO_NODE || slow_count + 1 >= nodes->count)
			return false;
	}
	g_array_append_vals(health->slow, slow, slow_count);
	g_array_set_size(health->job_counts, node_numbers_limit(health->numbers));
	array_for_each(const struct range, range, health->nodes_of_job) {
		add_range(health, range->first, MIN(range->last + 1, left_out));
		if (left_out != NO_NODE)
			add_range(health, MAX(range->first, left_out + 1), range->last + 1);
	}
	compared.source = source_of(health, job);
	compared.range_count = health->ranges->len - compared.first_range;
	compared.slow_count = slow_count;
	compared.chance = (float)(slow_count / nodes->count);
	g_array_append_val(health->jobs, compared);
	return true;
}

static float slowdown_in(const struct node_health *health, const struct compared_job *job,
			 uint32_t node)
{
	for (unsigned i = job->first_slow; i < job->first_slow + job->slow_count; i++)
		if (g_array_index(health->slow, struct slow_number, i).node == node)
			return g_array_index(health->slow, struct slow_number, i).slowdown;
	return 0;
}

/* Judges the NODES, which have COUNT observations together. */
static void judge_batch(const struct node_health *health, struct evidence *evidence,
			struct range nodes, size_t count, GArray *verdicts)
{
	const uint32_t *job_counts = (const uint32_t *)health->job_counts->data;
	g_autoptr(GArray) observation_array = array_of_zeros(struct observation, count);
	g_autoptr(GArray) next_array = array_of_zeros(size_t, nodes.last - nodes.first + 1);
	struct observation *observations = (struct observation *)observation_array->data;
	size_t *next = (size_t *)next_array->data; /* where each node's next observation goes */

	for (uint32_t node = nodes.first; node < nodes.last; node++)
		next[node - nodes.first + 1] = next[node - nodes.first] + job_counts[node];
	array_for_each(const struct compared_job, job, health->jobs) {
		for (unsigned i = 0; i < job->range_count; i++) {
			const struct range *range = ranges_at(health->ranges, job->first_range + i);

			for (uint32_t node = MAX(range->first, nodes.first);
			     node <= MIN(range->last, nodes.last); node++)
				observations[next[node - nodes.first]++] = (struct observation){
					job->start_unix_s, job->source, job->chance,
					slowdown_in(health, job, node)};
		}
	}
	for (uint32_t node = nodes.first; node <= nodes.last; node++) {
		g_autofree char *name = NULL;
		struct node_verdict verdict;

		if (!job_counts[node])
			continue;
		verdict = evidence_judge(evidence,
					 observations + next[node - nodes.first] - job_counts[node],
					 job_counts[node]);
		name = node_numbers_name(health->numbers, node, &verdict.cluster);
		verdict.name = intern_text(name);
		g_array_append_val(verdicts, verdict);
	}
}

static int latest_first(const void *a, const void *b)
{
	const struct compared_job *first = a;
	const struct compared_job *second = b;

	return ORDER(second->start_unix_s, first->start_unix_s)
		       ?: ORDER(second->first_range, first->first_range);
}

static int suspects_first(const void *a, const void *b)
{
	const struct node_verdict *first = a;
	const struct node_verdict *second = b;

	return ORDER(second->is_suspect, first->is_suspect) ?: ORDER(second->slowdown, first->slowdown) ?: strverscmp(first->name, second->name);
}

GArray *node_health_judge(struct node_health *health)
{
	const GArray *job_counts = health->job_counts;
	GArray *verdicts = array_new(struct node_verdict);
	g_autoptr(evidence_t) evidence = NULL;
	unsigned node_count = 0;
	uint32_t first = 0;
	size_t count = 0;

	g_hash_table_remove_all(health->source_numbers);
	g_array_sort(health->jobs, latest_first);
	array_for_each(const uint32_t, jobs, job_counts)
		node_count += *jobs > 0;
	evidence = evidence_new(health->sources, node_count);
	for (uint32_t node = 0; node < job_counts->len; node++) {
		count += g_array_index(job_counts, uint32_t, node);
		if (count < BATCH_OBSERVATIONS && node + 1 < job_counts->len)
			continue;
		judge_batch(health, evidence, (struct range){first, node}, count, verdicts);
		first = node + 1;
		count = 0;
	}
	g_array_sort(verdicts, suspects_first);
	return verdicts;
}

void node_health_keep_suspects(GArray *verdicts)
{
	while (verdicts->len &&
	       !g_array_index(verdicts, struct node_verdict, verdicts->len - 1).is_suspect)
		g_array_set_size(verdicts, verdicts->len - 1);
}

uint64_t node_health_job_count(const struct node_health *health)
{
	return health->jobs->len;
}
