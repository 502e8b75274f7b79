/* The table of a run's call sites. A call site is one MPI function as called from one location. */
#include "reporter/analysis/efficiency.h"
#include "reporter/render/html/chart.h"
#include "reporter/render/html/run_values.h"
#include "reporter/render/text/callers_report.h"

enum {
	MAX_SPREAD_COLUMNS = 128
};

struct table {
	const struct run *run;
	const char *id;
	struct source_files *sources;
	double elapsed_s; /* of all ranks */
	json_t *rows;
};

char *call_site_anchor(const char *id, unsigned index)
{
	return g_strdup_printf("%s-site%u", id, index + 1);
}

/* Returns the data from which charts.js draws the time by rank, or null if that is not kept. */
static json_t *spread_json(const struct run *run, const struct call_site *site)
{
	uint32_t group = (run->size + MAX_SPREAD_COLUMNS - 1) / MAX_SPREAD_COLUMNS;
	double most_s[MAX_SPREAD_COLUMNS] = {0};
	json_t *seconds;

	if (!site->per_rank || run->ranks->len < MAX(run->size, 2) || !(site->stats.seconds > 0))
		return json_null();
	array_for_each(const struct per_rank_stats, one, site->per_rank)
		if (one->rank < run->size)
			most_s[one->rank / group] =
				MAX(most_s[one->rank / group], one->stats.seconds);
	seconds = json_array();
	for (uint32_t i = 0; i * group < run->size; i++)
		list_add(seconds, real_or_null(most_s[i]));
	return json_pack("{so sI sI}", "seconds", seconds, "group", (json_int_t)group, "size",
			 (json_int_t)run->size);
}

static const char *rank_text(struct text_buffer *out, const struct run *run, uint32_t number)
{
	const struct rank *rank = run_find_rank(run, number);

	return rank ? formatted(out, "rank %u on %s", number, printable(out, rank->host))
		    : formatted(out, "rank %u", number);
}

static json_t *sentences_json(const struct run *run, const struct call_site *site)
{
	const struct spread *spread = &site->spread;
	const struct call_stats *stats = &site->stats;
	struct text_buffer out = text_buffer_new(false);

	if (spread->ranks == 1)
		say(&out, "Only %s has called it.\n",
		    rank_text(&out, run, spread->seconds.max_rank));
	else if (spread->ranks)
		say(&out,
		    "%s ranks have called it. They spent %s there on average, from %s (%s) to %s "
		    "(%s).\n",
		    filtered(&out, spread->ranks, "count"),
		    seconds(&out, stats->seconds / spread->ranks),
		    seconds(&out, spread->seconds.min),
		    rank_text(&out, run, spread->seconds.min_rank),
		    seconds(&out, spread->seconds.max),
		    rank_text(&out, run, spread->seconds.max_rank));
	else
		say(&out, "Its spread over ranks is unknown.\n");
	say(&out, "The longest call took %s.\n", seconds(&out, stats->max_seconds));
	if (site->waiting && site->waiting->late_rank_s > 0)
		say(&out, "The largest part of the waiting, %s, goes back to %s.\n",
		    seconds(&out, site->waiting->late_rank_s),
		    rank_text(&out, run, site->waiting->late_rank));
	if (stats->bytes && stats->min_bytes == stats->max_bytes)
		say(&out, "Each call moved %s B.\n",
		    filtered(&out, (double)stats->max_bytes, "count"));
	else if (stats->bytes)
		say(&out, "The calls moved %s B in all, and each from %s to %s B.\n",
		    filtered(&out, (double)stats->bytes, "count"),
		    filtered(&out, (double)stats->min_bytes, "count"),
		    filtered(&out, (double)stats->max_bytes, "count"));
	return lines_json(&out, false);
}

static json_t *chain_json(const struct caller_chain *chain, char *text)
{
	return json_pack("{sf so}", "share", chain->share, "where", json_string_take(text));
}

/* The user's own line above a call in a library is quoted too, since that is the one to change. */
static void put_callers_and_source(const struct table *table, json_t *row,
				   const struct call_site *site)
{
	g_autoptr(GArray) chains = callers_report_chains(site, true);
	g_autoptr(GArray) telling = callers_report_chains(site, false);
	const struct caller_chain *main_chain =
		telling->len ? (struct caller_chain *)telling->data : NULL;
	json_t *stack = put_list(row, "stack");
	json_t *chain_list = put_list(row, "chains");
	json_t *quotes = put_list(row, "sources");

	for (unsigned i = 1; i < stack_length_to_main(site->stack); i++)
		put_value(add_object(stack), "where", location_json(stack_frame(site->stack, i)));
	array_for_each(const struct caller_chain, chain, chains)
		list_add(chain_list,
			 chain_json(chain, caller_chain_text(chain, HTML_LOCATION_WIDTH)));
	put_flag(row, "has_callers", json_array_size(stack) || chains->len);
	if (main_chain)
		put_value(row, "main_caller",
			  chain_json(main_chain,
				     caller_chain_brief(main_chain, HTML_LOCATION_WIDTH)));
	else if (json_array_size(stack))
		put_value(row, "stack_caller", location_json(stack_frame(site->stack, 1)));
	if (table->sources)
		source_files_quote(table->sources, quotes, &site->location,
				   table->run->start_unix_s);
	if (table->sources && main_chain && main_chain->own && !location_is_own(&site->location))
		source_files_quote(table->sources, quotes, main_chain->own,
				   table->run->start_unix_s);
}

static void add_row(const struct table *table, unsigned index)
{
	const struct call_site *site = run_site(table->run, index);
	const struct call_stats *stats = &site->stats;
	double wait_s = call_stats_wait_s(stats);
	json_t *row = add_object(table->rows);

	put_value(row, "anchor", json_string_take(call_site_anchor(table->id, index)));
	put_text(row, "name", site->name);
	put_value(row, "where", location_json(&site->location));
	put_flag(row, "is_outside", is_init_or_finalize(site->name));
	put_number(row, "count", (double)stats->count);
	put_number(row, "seconds", stats->seconds);
	put_flag(row, "is_estimate", stats->is_estimated);
	put_number(row, "share", stats->seconds / table->elapsed_s);
	put_number(row, "bytes", (double)stats->bytes);
	put_flag(row, "can_wait", function_traits(site->name)->can_wait || !isnan(wait_s));
	put_flag(row, "is_split", !isnan(wait_s));
	put_number(row, "wait_seconds", wait_s);
	put_number(row, "transfer_seconds", stats->seconds - wait_s);
	put_number(row, "most", site->spread.ranks ? site->spread.seconds.max : NAN);
	put_value(row, "spread", spread_json(table->run, site));
	put_value(row, "sentences", sentences_json(table->run, site));
	put_callers_and_source(table, row, site);
}

json_t *call_site_values(const struct run *run, const char *id, struct source_files *sources)
{
	json_t *values = json_object();
	struct table table = {run, id, sources, time_sums_of_run(run).elapsed_s,
			      put_list(values, "rows")};
	struct text_buffer out = text_buffer_new(false);
	double max_s = 0;

	for (unsigned i = 0; i < run->sites->len; i++) {
		if (is_init_or_finalize(run_site(run, i)->name))
			continue;
		add_row(&table, i);
		max_s = MAX(max_s, run_site(run, i)->stats.seconds);
	}
	for (unsigned i = 0; i < run->sites->len; i++)
		if (is_init_or_finalize(run_site(run, i)->name))
			add_row(&table, i);
	put_number(values, "max", max_s);
	put_flag(values, "has_source", sources != NULL);
	put_text(values, "note", run_has_estimates(run) ? ESTIMATES_NOTE : NULL);
	put_text(values, "advice", callers_report_advice(&out, run));
	g_free(text_buffer_finish(&out));
	return values;
}
