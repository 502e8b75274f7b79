/* Follows each wait back to its cause. For every moment of a wait, it asks what the awaited rank
 * was doing. If that rank was waiting too, it asks the same of the rank which that one awaited,
 * until it comes to a rank that was working or was in a transfer. */
#include <math.h>

#include "reporter/analysis/waiting/steps.h"
#include "reporter/util/amounts.h"

/* If at least this share of a call site's waiting can be traced, the rest is taken to have the same
 * causes. */
#define MIN_TRACED_SHARE 0.25
/* A series of polls is work if the polls take less than this share of it. */
#define MIN_POLLING_SHARE 0.25

enum {
	MAX_STEPS = 2000, /* for following one wait */
};

/* What the waiting at one call site has been traced to. */
struct account {
	double sampled_s, traced_s;
	/* Of struct waiting_by_cause. The key NULL is for unknown call sites. */
	GHashTable *by_site;
	GHashTable *by_rank; /* of double */
};

static void free_account(void *data)
{
	struct account *account = data;

	g_hash_table_unref(account->by_site);
	g_hash_table_unref(account->by_rank);
	g_free(account);
}

static void *entry_of(GHashTable *table, void *key, size_t size_bytes)
{
	if (!g_hash_table_contains(table, key))
		g_hash_table_insert(table, key, g_malloc0(size_bytes));
	return g_hash_table_lookup(table, key);
}

static struct account *account_of(GHashTable *accounts, struct call_site *site)
{
	struct account *account = entry_of(accounts, site, sizeof(*account));

	if (!account->by_site) {
		account->by_site = g_hash_table_new_full(NULL, NULL, NULL, g_free);
		account->by_rank = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	}
	return account;
}

static void add_scaled(struct waiting_by_cause *sum, const struct waiting_by_cause *more,
		       double scale)
{
	sum->steady_work_s += scale * more->steady_work_s;
	sum->varying_work_s += scale * more->varying_work_s;
	sum->transfer_s += scale * more->transfer_s;
}

/* A part of a wait that is still to be explained by what the rank of SERIES did. */
struct question {
	const struct series *series;
	double from_s, to_s;
};

static double asked_s(const struct question *question, double start_s, double end_s)
{
	return overlap_s(question->from_s, question->to_s, start_s, end_s);
}

static bool is_mostly_work(const struct sampled_call *call)
{
	return (call->flags & CALL_IS_POLLS) && call->site &&
	       call->site->stats.seconds <
		       MIN_POLLING_SHARE * (call->site->stats.seconds + call->site->work_before_s);
}

/* Returns what CALL and the work before it explain. If its rank was waiting too, that goes onto
 * OPEN. */
static struct waiting_by_cause answer(const struct question *question,
				      const struct sampled_call *call, GArray *open)
{
	bool has_work = call > question->series->first;
	double work_s = has_work ? asked_s(question, call[-1].end_s, call->start_s) : 0;
	double varying_s =
		has_work ? call_varying_work_s(call, question->from_s, question->to_s) : 0;
	double released_s = call_release_s(call);

	if (is_mostly_work(call))
		return (struct waiting_by_cause){
			work_s - varying_s,
			varying_s + asked_s(question, call->start_s, call->end_s), 0};
	if (call->releaser && asked_s(question, call->start_s, released_s) > 0)
		g_array_append_vals(open,
				    &(struct question){call->releaser,
						       MAX(call->start_s, question->from_s),
						       MIN(released_s, question->to_s)},
				    1);
	return (struct waiting_by_cause){
		work_s - varying_s, varying_s,
		asked_s(question, call->start_s + call->max_wait_s, call->end_s)};
}

static void follow(struct account *account, const struct sampled_call *waiter, GArray *open)
{
	int steps = 0;

	account->sampled_s += waiter->weight * waiter->min_wait_s;
	g_array_append_vals(
		g_array_set_size(open, 0),
		&(struct question){waiter->releaser, waiter->start_s, call_release_s(waiter)}, 1);
	while (open->len && steps < MAX_STEPS) {
		struct question question = g_array_index(open, struct question, open->len - 1);
		const struct series *series = question.series;
		double *of_rank_s = entry_of(account->by_rank, GUINT_TO_POINTER(series->rank->rank),
					     sizeof(double));

		g_array_set_size(open, open->len - 1);
		for (const struct sampled_call *call = series_call_at(series, question.from_s);
		     call <= series->last &&
		     (call == series->first || call[-1].end_s < question.to_s) &&
		     steps++ < MAX_STEPS;
		     call++) {
			struct waiting_by_cause part = answer(&question, call, open);
			double part_s = waiter->weight * (part.steady_work_s + part.varying_work_s +
							  part.transfer_s);

			part.varying_work_s += take(&part.steady_work_s,
						    waiter->varying_share * part.steady_work_s);
			if (part_s > 0)
				add_scaled(entry_of(account->by_site, call->site, sizeof(part)),
					   &part, waiter->weight);
			*of_rank_s += part_s;
			account->traced_s += part_s;
		}
	}
}

static void settle(struct call_site *site, const struct account *account)
{
	struct site_waiting *waiting = site_waiting_of(site);
	double scale = account->traced_s > MIN_TRACED_SHARE * account->sampled_s
			       ? MAX(site->stats.wait_s - waiting->brief_s, 0) / account->traced_s
			       : 1;
	GHashTableIter each;
	void *key, *value;

	for (g_hash_table_iter_init(&each, account->by_site);
	     g_hash_table_iter_next(&each, &key, &value);) {
		add_scaled(&waiting->suffered, value, scale);
		if (key)
			add_scaled(&site_waiting_of(key)->caused, value, scale);
	}
	for (g_hash_table_iter_init(&each, account->by_rank);
	     g_hash_table_iter_next(&each, &key, &value);) {
		double rank_s = scale * *(const double *)value;

		if (rank_s > waiting->late_rank_s) {
			waiting->late_rank = GPOINTER_TO_UINT(key);
			waiting->late_rank_s = rank_s;
		}
	}
}

void causes_trace(struct call_sample *sample)
{
	g_autoptr(GHashTable) accounts = g_hash_table_new_full(NULL, NULL, NULL, free_account);
	g_autoptr(GArray) open = array_new(struct question);

	sample_for_each_series(series, sample) {
		series_for_each_call(call, series)
			if (call->weight > 0 && call->releaser)
				follow(account_of(accounts, call->site), call, open);
	}
	pointers_for_each(struct call_site, site, sample->run->sites)
		if (g_hash_table_contains(accounts, site))
			settle(site, g_hash_table_lookup(accounts, site));
}
