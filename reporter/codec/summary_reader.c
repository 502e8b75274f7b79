#include "reporter/codec/summary_reader.h"

#include <math.h>
#include <string.h>

#include "reporter/codec/summary_writer.h"
#include "reporter/util/intern.h"

#define MAX_SECONDS 1e15
#define MAX_COUNT 1e30
#define MAX_SLOWDOWN 999
#define MAX_ROUNDING 0.01
#define MAX_CALL_SHARE 999 /* a share can exceed 1, since it counts all threads' calls */

struct reading {
	struct summary summary;
	double sums[3]; /* the core-seconds of the keys a, b and c */
	double paused_s;
};

static bool parse_text(const char *value, const char **text)
{
	g_autofree char *plain = g_uri_unescape_string(value, NULL);

	*text = plain ? intern_text(plain) : NULL;
	return plain != NULL;
}

static bool parse_number(const char *value, double max, double *number)
{
	char *end;

	*number = g_ascii_strtod(value, &end);
	return value[0] && !*end && strspn(value, "0123456789.") == strlen(value) && *number <= max;
}

/* "allreduce:0.250+wait:0.100" names MPI_Allreduce and MPI_Wait. */
static bool parse_calls(char *list, struct named_share calls[TOP_SHARES])
{
	for (int i = 0; list && i < TOP_SHARES; i++) {
		char *share = strsep(&list, "+");
		char name[SUMMARY_MAX_BYTES + sizeof("MPI_")] = "MPI_";

		g_strlcat(name, strsep(&share, ":"), sizeof(name));
		name[strlen("MPI_")] = g_ascii_toupper(name[strlen("MPI_")]);
		if (!share || !parse_number(share, MAX_CALL_SHARE, &calls[i].share) ||
		    !parse_text(name, &calls[i].name))
			return false;
	}
	return true;
}

/* "n3:1.18+n7:1.09" names two nodes, each with its slowdown. */
static bool parse_slow_nodes(char *list, struct slow_node nodes[MAX_SLOW_NODES])
{
	for (int i = 0; list && i < MAX_SLOW_NODES; i++) {
		char *slowdown = strsep(&list, "+");
		const char *name = strsep(&slowdown, ":");

		if (!slowdown || !parse_number(slowdown, MAX_SLOWDOWN, &nodes[i].slowdown) ||
		    !parse_text(name, &nodes[i].name))
			return false;
	}
	return true;
}

static bool parse_hash(const char *value, uint32_t *hash)
{
	char *end;

	*hash = (uint32_t)g_ascii_strtoull(value, &end, 16);
	return !*end;
}

/* "900:0:100" gives 0.9, 0 and 0.1, and 0 for the remaining shares. */
static bool parse_shares(char *list, double shares[SHARE_COUNT])
{
	for (int share = 0; share < SHARE_COUNT; share++) {
		shares[share] = 0;
		if (list && !parse_number(strsep(&list, ":"), 1000, &shares[share]))
			return false;
		shares[share] /= 1000;
	}
	return true;
}

/* Takes the rounding out of the budget. Returns false if it is far from summing to 1, as in a line
 * that was cut short. */
static bool even_out_budget(struct summary *summary)
{
	double sum = 0;

	for (int share = 0; share < SHARE_COUNT; share++)
		sum += summary->budget[share];
	if (fabs(sum - 1) > MAX_ROUNDING)
		return false;
	for (int share = 0; share < SHARE_COUNT; share++) {
		summary->excused[share] =
			fmin(summary->excused[share], summary->budget[share]) / sum;
		summary->budget[share] /= sum;
	}
	return true;
}

static bool parse_pair(const char *key, char *value, struct reading *reading)
{
	struct summary *summary = &reading->summary;
	const struct {
		const char *key;
		double max;
		double *number;
	} numbers[] = {
		{"ranks", G_MAXINT32, &summary->ranks},
		{"secs", MAX_SECONDS, &summary->seconds},
		{"paused", MAX_SECONDS, &reading->paused_s},
		{"mpi", 1, &summary->mpi_share},
		{"wait", 1, &summary->wait_share},
		{"pe", 1, &summary->loss.parallel},
		{"lb", 1, &summary->loss.load_balance},
		{"ce", 1, &summary->loss.communication},
		{"a", MAX_SECONDS, &reading->sums[0]},
		{"b", MAX_SECONDS, &reading->sums[1]},
		{"c", MAX_SECONDS, &reading->sums[2]},
		{"calls", MAX_COUNT, &summary->fingerprint.calls},
		{"bytes", MAX_COUNT, &summary->fingerprint.bytes},
		{"read", MAX_COUNT, &summary->fingerprint.read_bytes},
		{"nodes", G_MAXINT32, &summary->nodes.count},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
		if (key[0] == numbers[i].key[0] && strcmp(key, numbers[i].key) == 0)
			return parse_number(value, numbers[i].max, numbers[i].number);
	if (strcmp(key, "state") == 0)
		return parse_text(value, &summary->state);
	if (strcmp(key, "prog") == 0)
		return parse_text(value, &summary->program);
	if (strcmp(key, "lib") == 0)
		return parse_text(value, &summary->library);
	if (strcmp(key, "find") == 0)
		return parse_text(value, &summary->finding);
	if (strcmp(key, "top") == 0)
		return parse_calls(value, summary->calls);
	if (strcmp(key, "budget") == 0)
		return parse_shares(value, summary->budget);
	if (strcmp(key, "excused") == 0)
		return parse_shares(value, summary->excused);
	if (strcmp(key, "args") == 0)
		return parse_hash(value, &summary->fingerprint.arguments);
	if (strcmp(key, "build") == 0)
		return parse_hash(value, &summary->fingerprint.build);
	if (strcmp(key, "skip") == 0)
		return parse_text(value, &summary->nodes.left_out);
	if (strcmp(key, "slow") == 0)
		return parse_slow_nodes(value, summary->nodes.slow);
	if (strcmp(key, "est") == 0)
		summary->is_estimated = strcmp(value, "1") == 0;
	return true;
}

/* Works out the loss from the three sums. Returns false if only some of them are there, as in a
 * line that was cut short, or if they are not in descending order. */
static bool add_up(struct reading *reading)
{
	const double *sums = reading->sums;
	struct loss stated = reading->summary.loss;
	struct loss *loss = &reading->summary.loss;

	reading->summary.was_paused = reading->paused_s > 0;
	if (isnan(sums[0]) && isnan(sums[1]) && isnan(sums[2]))
		return isnan(stated.parallel);
	*loss = loss_of(sums[0], sums[1], sums[2]);
	/* Prefer the metrics that the line states, which match `show`. Small sums have too few
	 * digits to give the same ones. */
	if (!isnan(stated.parallel + stated.load_balance + stated.communication)) {
		loss->parallel = stated.parallel;
		loss->load_balance = stated.load_balance;
		loss->communication = stated.communication;
	}
	return sums[0] >= sums[1] && sums[1] >= sums[2];
}

static bool parse_pairs(const char *pairs, struct reading *reading)
{
	char copy[SUMMARY_MAX_BYTES + 1];

	g_strlcpy(copy, pairs, sizeof(copy));
	for (char *rest = copy; rest;) {
		char *value = strsep(&rest, ",");
		const char *key = strsep(&value, "=");

		if (!value || !parse_pair(key, value, reading))
			return false;
	}
	return reading->summary.state && add_up(reading) && even_out_budget(&reading->summary);
}

enum comment summary_parse(const char *line, struct summary *summary)
{
	struct reading reading = {.summary = summary_unknown(), .sums = {NAN, NAN, NAN}};

	*summary = reading.summary;
	if (!g_str_has_prefix(line, SUMMARY_PREFIX))
		return line[0] ? COMMENT_FOREIGN : COMMENT_NONE;
	if (!summary_is_valid(line) || !parse_pairs(line + strlen(SUMMARY_PREFIX), &reading))
		return COMMENT_DAMAGED;
	*summary = reading.summary;
	return COMMENT_OURS;
}
