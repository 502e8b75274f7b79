#include "reporter/analysis/node_evidence.h"

#include <math.h>

#include "reporter/util/arrays.h"

/* The jobs of a source count as at most this many, and so do those of a user if there are several.
 */
#define MAX_WEIGHT 4.0
/* The probability with which chance may make any one of the nodes a suspect. The same holds for the
 * single node without its strongest witness. */
#define MAX_PROBABILITY 0.05
/* The mean user has found a suspect slow in this share of the jobs that chance does not explain. */
#define MIN_SLOW_SHARE 0.4

/* A number of jobs, which may be weighted. */
struct tally {
	double jobs, slow, by_chance;
};

struct evidence {
	const GArray *sources;
	double min_score;
	struct tally *by_source, *by_user; /* all zero between two nodes */
};

/* The latest jobs on a node, back to some time. */
struct window {
	/* The witnesses are the users, or the sources if the node has had only one user. */
	bool witnesses_are_users;
	struct tally weighted;
	struct tally shares;	       /* each witness counts as one job */
	const struct tally *strongest; /* the witness that has said most against the node */
};

struct evidence *evidence_new(const GArray *sources, unsigned node_count)
{
	struct evidence *evidence = g_new(struct evidence, 1);

	*evidence = (struct evidence){sources, log(MAX(node_count, 1) / MAX_PROBABILITY),
				      g_new0(struct tally, sources->len),
				      g_new0(struct tally, sources->len)};
	return evidence;
}

void evidence_free(struct evidence *evidence)
{
	g_free(evidence->by_source);
	g_free(evidence->by_user);
	g_free(evidence);
}

static struct source source_of(const struct evidence *evidence,
			       const struct observation *observation)
{
	return g_array_index(evidence->sources, struct source, observation->source);
}

/* Adds MORE to SUM, or takes it away if SIGN is -1, as if it had at most MAX_JOBS. */
static void add_tally(struct tally *sum, double sign, const struct tally *more, double max_jobs)
{
	double factor = more->jobs > max_jobs ? sign * max_jobs / more->jobs : sign;

	sum->jobs += factor * more->jobs;
	sum->slow += factor * more->slow;
	sum->by_chance += factor * more->by_chance;
}

static double excess_of(const struct tally *witness)
{
	return (witness->slow - witness->by_chance) * MIN(MAX_WEIGHT / witness->jobs, 1);
}

static void add_observation(struct evidence *evidence, struct window *window,
			    const struct observation *observation)
{
	struct tally *source = &evidence->by_source[observation->source];
	struct tally *user = &evidence->by_user[source_of(evidence, observation).user];
	const struct tally *witness = window->witnesses_are_users ? user : source;

	add_tally(&window->weighted, -1, witness, MAX_WEIGHT);
	add_tally(&window->shares, -1, witness, 1);
	add_tally(user, -1, source, MAX_WEIGHT);
	add_tally(source, 1, &(struct tally){1, observation->slowdown > 0, observation->chance}, 1);
	add_tally(user, 1, source, MAX_WEIGHT);
	add_tally(&window->weighted, 1, witness, MAX_WEIGHT);
	add_tally(&window->shares, 1, witness, 1);
	if (!window->strongest || excess_of(witness) > excess_of(window->strongest))
		window->strongest = witness;
}

/* Chance gives so many slow jobs with a probability of at most e to the minus this: the Chernoff
 * bound. */
static double score_of(struct tally tally)
{
	double healthy = tally.jobs - tally.slow;

	if (tally.jobs < 0.5 || tally.slow <= tally.by_chance + 1e-6)
		return 0;
	return tally.slow * log(tally.slow / tally.by_chance) +
	       (healthy > 1e-6 ? healthy * log(healthy / (tally.jobs - tally.by_chance)) : 0);
}

static bool is_often_slow(struct tally shares)
{
	return shares.slow - shares.by_chance >= MIN_SLOW_SHARE * (shares.jobs - shares.by_chance);
}

static bool is_convincing(const struct evidence *evidence, const struct window *window)
{
	struct tally others = window->weighted;

	add_tally(&others, -1, window->strongest, MAX_WEIGHT);
	return is_often_slow(window->shares) && score_of(window->weighted) >= evidence->min_score &&
	       score_of(others) >= -log(MAX_PROBABILITY);
}

/* Returns how many of the latest observations belong to the node's trouble, or 0 if it has none. Of
 * the convincing windows, that is the one in which slow jobs prevail most (a CUSUM estimate). */
static size_t find_trouble(struct evidence *evidence, const struct observation observations[],
			   size_t count)
{
	struct window window = {0};
	double best_lead = -INFINITY;
	double lead = 0;
	size_t length = 0;

	for (size_t i = 1; i < count && !window.witnesses_are_users; i++)
		window.witnesses_are_users = source_of(evidence, &observations[i]).user !=
					     source_of(evidence, observations).user;
	for (size_t i = 0; i < count; i++) {
		add_observation(evidence, &window, &observations[i]);
		lead += (observations[i].slowdown > 0) - MIN_SLOW_SHARE;
		if (observations[i].slowdown > 0 && lead > best_lead &&
		    is_convincing(evidence, &window)) {
			best_lead = lead;
			length = i + 1;
		}
	}
	for (size_t i = 0; i < count; i++)
		evidence->by_source[observations[i].source] =
			evidence->by_user[source_of(evidence, &observations[i]).user] =
				(struct tally){0};
	return length;
}

struct user_slowdown {
	uint32_t user;
	double sum, jobs;
};

static int by_user(const void *a, const void *b)
{
	return ORDER(((const struct user_slowdown *)a)->user,
		     ((const struct user_slowdown *)b)->user);
}

static void add_slowdown(void *sum, const void *more)
{
	((struct user_slowdown *)sum)->sum += ((const struct user_slowdown *)more)->sum;
	((struct user_slowdown *)sum)->jobs++;
}

static int by_mean_slowdown(const void *a, const void *b)
{
	const struct user_slowdown *first = a;
	const struct user_slowdown *second = b;

	return ORDER(first->sum / first->jobs, second->sum / second->jobs);
}

struct node_verdict evidence_judge(struct evidence *evidence,
				   const struct observation observations[], size_t count)
{
	size_t trouble = find_trouble(evidence, observations, count);
	g_autoptr(GArray) users = array_new(struct user_slowdown);
	g_autoptr(GHashTable) programs = g_hash_table_new(NULL, NULL);
	struct node_verdict verdict = {.jobs = (double)count,
				       .is_suspect = trouble > 0,
				       .since_unix_s = NAN,
				       .recent_jobs = (double)(trouble ? trouble : count),
				       .last_slow_unix_s = NAN,
				       .slowdown = NAN};

	for (const struct observation *one = observations;
	     one < observations + (size_t)verdict.recent_jobs; one++) {
		verdict.slow_by_chance += one->chance;
		if (!(one->slowdown > 0))
			continue;
		verdict.slow_jobs++;
		verdict.last_slow_unix_s = fmax(verdict.last_slow_unix_s, one->start_unix_s);
		g_hash_table_add(programs, GUINT_TO_POINTER(source_of(evidence, one).program));
		g_array_append_vals(
			users,
			&(struct user_slowdown){source_of(evidence, one).user, one->slowdown, 1},
			1);
	}
	sort_and_sum(users, by_user, add_slowdown);
	verdict.users = users->len;
	verdict.programs = g_hash_table_size(programs);
	if (trouble) {
		const struct user_slowdown *median;

		g_array_sort(users, by_mean_slowdown);
		median = &g_array_index(users, struct user_slowdown, (users->len - 1) / 2);
		verdict.slowdown = median->sum / median->jobs;
		verdict.since_unix_s = observations[trouble - 1].start_unix_s;
	}
	return verdict;
}
