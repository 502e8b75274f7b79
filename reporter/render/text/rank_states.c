#include "reporter/render/text/rank_states.h"

#include <math.h>

#include "reporter/analysis/rank_states.h"

enum {
	MAX_GROUPS = 6,
	MAX_WAITS = 3,
	MAX_WAITS_IN_CYCLE = 8, /* a cycle of up to so many ranks gets a line for each */
	MIN_ELIDED_RANKS = 4,
	MAX_RANGES = 8
};

/* The ranks of a group that wait for the same peers. */
struct wait {
	const char *peers; /* in words */
	GArray *ranges;
	bool is_for_suspect; /* some of the peers are in the most suspect group */
};

static const char *ranks_text(struct text_buffer *out, const GArray *ranges)
{
	return shortened(out, format_ranks, ranges, MAX_RANGES);
}

/* Returns the peers that the call waits for, in words, or NULL if none is known. */
static const char *awaited_peers(struct text_buffer *out, const struct current_call *current)
{
	g_autoptr(GArray) ranges = ranges_new();
	bool has_unnamed = current->waits_for_any || current->waits_for_others;
	const char *others = current->waits_for_each ? ", and perhaps others" : ", or others";

	if (!current->waiting_for)
		return current->waits_for_any && !current->waits_for_others ? "any rank" : NULL;
	for (unsigned i = 0; i < current->waiting_for->len; i++)
		ranges_append(ranges, awaited_rank(current, i), awaited_rank(current, i));
	return formatted(
		out, "%s%s%s",
		!current->waits_for_each && current->waiting_for->len > 1 ? "one or more of " : "",
		ranks_text(out, ranges), has_unnamed ? others : "");
}

static int suspects_first(const void *a, const void *b)
{
	return ((const struct wait *)b)->is_for_suspect - ((const struct wait *)a)->is_for_suspect;
}

static GArray *gather_waits(struct text_buffer *out, const struct rank_group *group,
			    const struct rank_group *suspects)
{
	g_autoptr(GHashTable) wait_by_peers = g_hash_table_new(g_str_hash, g_str_equal);
	/* The array has room for every member, so its elements never move. */
	GArray *waits = g_array_sized_new(false, false, sizeof(struct wait), group->members->len);

	pointers_for_each(const struct rank, rank, group->members) {
		const struct current_call *call = &rank->current_call;
		const char *peers = awaited_peers(out, call);
		struct wait *wait;

		if (!peers)
			continue;
		wait = g_hash_table_lookup(wait_by_peers, peers);
		if (!wait) {
			g_array_append_vals(waits, &(struct wait){peers, ranges_new(), false}, 1);
			wait = &g_array_index(waits, struct wait, waits->len - 1);
			g_hash_table_insert(wait_by_peers, (void *)peers, wait);
		}
		ranges_append(wait->ranges, rank->rank, rank->rank);
		for (unsigned j = 0; call->waiting_for && j < call->waiting_for->len; j++)
			wait->is_for_suspect |=
				ranges_contain(suspects->ranges, awaited_rank(call, j));
	}
	g_array_sort(waits, suspects_first);
	return waits;
}

static void describe_waits(struct text_buffer *out, const struct rank_group *group,
			   const struct rank_states *states)
{
	g_autoptr(GArray) waits = gather_waits(out, group, states->groups->pdata[0]);
	unsigned limit = states->cycle && waits->len <= MAX_WAITS_IN_CYCLE ? waits->len : MAX_WAITS;
	uint32_t left_out = 0;

	for (unsigned i = 0; i < waits->len; i++) {
		const struct wait *wait = &g_array_index(waits, struct wait, i);

		if (out->shows_all || i < limit)
			say(out, "      %s waiting for %s\n", ranks_text(out, wait->ranges),
			    wait->peers);
		else
			left_out += ranges_count(wait->ranges);
		g_array_unref(wait->ranges);
	}
	if (left_out)
		say(out, "      and %s, waiting for others\n", counted(out, left_out, "more rank"));
}

static const char *duration_text(struct text_buffer *out, const struct rank_group *group)
{
	const struct rank *first = group->members->pdata[0];

	if (isnan(group->max_s))
		return "";
	if (first->is_lower_bound)
		return formatted(out, " for at least %s", seconds(out, group->min_s));
	if (group->min_s > 0.9 * group->max_s)
		return formatted(out, " for %s", seconds(out, group->min_s));
	return formatted(out, " for %s to %s", seconds(out, group->min_s),
			 seconds(out, group->max_s));
}

static void describe_rank_state(struct text_buffer *out, const struct rank_group *group)
{
	const struct current_call *current = group->current_call;
	const char *call;

	if (!current || !current->name) {
		say(out, "%s",
		    group->state == RANK_STATE_MISSING ? "no data"
		    : group->state == RANK_STATE_FINISHED
			    ? "finished with MPI"
			    : "unknown, as no calls were being recorded");
		return;
	}
	call = formatted(out, "%s at %s", printable(out, current->name),
			 shortened(out, format_location, &current->location, LOCATION_WIDTH));
	if (group->state == RANK_STATE_POLLING)
		say(out, "polling with %s", call);
	else if (group->state == RANK_STATE_OUTSIDE)
		say(out, "outside MPI%s, after %s", duration_text(out, group), call);
	else if (current->is_of_other_thread)
		say(out, "outside MPI, but for a thread in %s%s", call, duration_text(out, group));
	else
		say(out, "in %s%s", call, duration_text(out, group));
}

/* Returns the host of the group's ranks, or NULL unless all are on the same one. */
static const char *common_host(const struct rank_group *group)
{
	const char *host = NULL;

	pointers_for_each(const struct rank, rank, group->members) {
		if (host && host != rank->host)
			return NULL;
		host = rank->host;
	}
	return host;
}

static void describe_group(struct text_buffer *out, const struct rank_group *group)
{
	const char *host = common_host(group);

	say(out, "  %s", ranks_text(out, group->ranges));
	if (host)
		say(out, " on %s", printable(out, host));
	say(out, "%s: %s", group->is_culprit ? ", the likely culprit" : "",
	    group->ended_early ? "ended first, " : "");
	describe_rank_state(out, group);
	say(out, "\n");
}

/* Returns how many steps of CYCLE from the element FIRST on are of the same size. */
static unsigned count_equal_steps(const GArray *cycle, unsigned first)
{
	const uint32_t *ranks = &g_array_index(cycle, uint32_t, first);
	unsigned count = 0;

	while (first + count + 1 < cycle->len &&
	       ranks[count + 1] - ranks[count] == ranks[1] - ranks[0])
		count++;
	return count;
}

/* Dots stand only for ranks that follow from the two before them, so nothing is lost. */
static void describe_cycle(struct text_buffer *out, const GArray *cycle)
{
	GString *text = g_string_new("A cycle of ranks, of which each waits for the next:");
	const uint32_t *ranks = (const uint32_t *)cycle->data;

	for (unsigned i = 0; i < cycle->len; i++) {
		unsigned steps = count_equal_steps(cycle, i);

		g_string_append_printf(text, " %u ->", ranks[i]);
		if (steps >= MIN_ELIDED_RANKS + 2 && cycle->len > MAX_WAITS_IN_CYCLE &&
		    !out->shows_all) {
			g_string_append_printf(text, " %u -> ... ->", ranks[i + 1]);
			i += steps - 1;
		}
	}
	g_string_append_printf(text, " %u", ranks[0]);
	say_wrapped(out, "", keep(out, g_string_free(text, false)));
}

void rank_states_describe(struct text_buffer *out, const struct run *run)
{
	g_auto(rank_states_t) states = rank_states_of(run);
	const GPtrArray *groups = states.groups;
	uint32_t left_out = 0;

	if (groups->len == 0)
		return;
	say(out, "\nWhere the ranks %s:\n", run_is_running(run) ? "are now" : "were at the end");
	for (unsigned i = 0; i < groups->len; i++) {
		const struct rank_group *group = groups->pdata[i];

		/* The last group is always shown, as the largest of those not under suspicion. */
		if (out->shows_all || i < MAX_GROUPS - 1 || i == groups->len - 1) {
			describe_group(out, group);
			describe_waits(out, group, &states);
		} else {
			left_out += ranges_count(group->ranges);
		}
	}
	if (left_out)
		say(out, "  and %s elsewhere; --all lists them\n", counted(out, left_out, "rank"));
	if (states.deadlock_s > 0)
		say(out, "No rank has left its call for %s, which may be a deadlock.\n",
		    seconds(out, states.deadlock_s));
	else if (states.stalled_s > 0)
		say(out, "No rank has made progress for %s.\n", seconds(out, states.stalled_s));
	if (states.cycle)
		describe_cycle(out, states.cycle);
}
