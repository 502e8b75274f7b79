#include "reporter/render/text/rank_states.h"

#include <math.h>
#include <string.h>

#include "reporter/analysis/rank_states.h"

enum {
	MAX_GROUPS = 6,
	MAX_WAITS = 3,
	MAX_RANGES = 8
};

/* The ranks of a group that wait for the same peers. */
struct wait {
	const char *peers;
	GArray *ranges;
	bool is_for_suspect;
};

static const char *ranks(struct text_buffer *out, const GArray *ranges)
{
	return keep(out, format_ranks(ranges, width(out, MAX_RANGES)));
}

static const char *awaited_peers(struct text_buffer *out, const struct current_call *current)
{
	g_autoptr(GArray) ranges = ranges_new();
	bool is_choice;

	if (!current->waiting_for)
		return current->waits_for_any && !current->waits_for_others ? "any rank" : NULL;
	for (unsigned i = 0; i < current->waiting_for->len; i++)
		ranges_append(ranges, awaited_rank(current, i), awaited_rank(current, i));
	is_choice = !current->is_sure && current->waiting_for->len > 1;
	return keep(out, g_strconcat(is_choice ? "one or more of " : "", ranks(out, ranges),
				     !current->waits_for_any && !current->waits_for_others ? ""
				     : current->is_sure ? ", and perhaps others"
							: ", or others",
				     NULL));
}

static int by_suspicion(const void *a, const void *b)
{
	return ((const struct wait *)b)->is_for_suspect - ((const struct wait *)a)->is_for_suspect;
}

static GArray *gather_waits(struct text_buffer *out, const struct rank_group *group,
			    const struct rank_group *suspects)
{
	g_autoptr(GHashTable) position_by_peers = g_hash_table_new(g_str_hash, g_str_equal);
	GArray *waits = g_array_new(false, false, sizeof(struct wait));

	for (unsigned i = 0; i < group->members->len; i++) {
		const struct rank *rank = group->members->pdata[i];
		const char *peers = awaited_peers(out, &rank->current_call);
		struct wait *wait;

		if (!peers)
			continue;
		if (!g_hash_table_contains(position_by_peers, peers)) {
			g_hash_table_insert(position_by_peers, (void *)peers,
					    GUINT_TO_POINTER(waits->len));
			g_array_append_vals(waits, &(struct wait){peers, ranges_new(), false}, 1);
		}
		wait = &g_array_index(
			waits, struct wait,
			GPOINTER_TO_UINT(g_hash_table_lookup(position_by_peers, peers)));
		ranges_append(wait->ranges, rank->rank, rank->rank);
		for (unsigned j = 0;
		     rank->current_call.waiting_for && j < rank->current_call.waiting_for->len; j++)
			wait->is_for_suspect |=
				ranges_hold(suspects->ranges, awaited_rank(&rank->current_call, j));
	}
	g_array_sort(waits, by_suspicion);
	return waits;
}

static void describe_waits(struct text_buffer *out, const struct rank_group *group,
			   const struct rank_group *suspects)
{
	g_autoptr(GArray) waits = gather_waits(out, group, suspects);
	uint32_t left_out = 0;

	for (unsigned i = 0; i < waits->len; i++) {
		const struct wait *wait = &g_array_index(waits, struct wait, i);

		if (out->everything || i < MAX_WAITS)
			say(out, "      %s waiting for %s\n", ranks(out, wait->ranges),
			    wait->peers);
		else
			left_out += ranges_count(wait->ranges);
		g_array_unref(wait->ranges);
	}
	if (left_out)
		say(out, "      and %s, waiting for others\n", counted(out, left_out, "more rank"));
}

static const char *duration(struct text_buffer *out, const struct rank_group *group)
{
	const struct rank *first = group->members->pdata[0];

	if (isnan(group->most_s))
		return "";
	if (first->is_lower_bound)
		return keep(out, g_strconcat(" for at least ", seconds(out, group->least_s), NULL));
	if (group->least_s > 0.9 * group->most_s)
		return keep(out, g_strconcat(" for ", seconds(out, group->least_s), NULL));
	return keep(out, g_strconcat(" for ", seconds(out, group->least_s), " to ",
				     seconds(out, group->most_s), NULL));
}

static void describe_rank_state(struct text_buffer *out, const struct rank_group *group)
{
	const char *call;

	if (!group->current_call || !group->current_call->name) {
		say(out, "%s",
		    group->state == RANK_STATE_MISSING ? "no data"
		    : group->state == RANK_STATE_FINISHED
			    ? "finished with MPI"
			    : "unknown, as no calls were being recorded");
		return;
	}
	call = keep(out, g_strconcat(keep(out, format_printable(group->current_call->name)), " at ",
				     keep(out, format_location(&group->current_call->location,
							       width(out, LOCATION_WIDTH))),
				     NULL));
	if (group->state == RANK_STATE_POLLING)
		say(out, "polling with %s", call);
	else if (group->state == RANK_STATE_OUTSIDE)
		say(out, "outside MPI%s, after %s", duration(out, group), call);
	else if (group->current_call->is_of_other_thread)
		say(out, "outside MPI, but for a thread in %s%s", call, duration(out, group));
	else
		say(out, "in %s%s", call, duration(out, group));
}

static const char *common_host(const struct rank_group *group)
{
	const char *host = NULL;

	for (unsigned i = 0; i < group->members->len; i++) {
		const struct rank *rank = group->members->pdata[i];

		if (host && host != rank->host)
			return NULL;
		host = rank->host;
	}
	return host;
}

static void describe_group(struct text_buffer *out, const struct rank_group *group)
{
	const char *host = common_host(group);

	say(out, "  %s", ranks(out, group->ranges));
	if (host)
		say(out, " on %s", keep(out, format_printable(host)));
	say(out, "%s: %s", group->is_culprit ? ", the likely culprit" : "",
	    group->ended_early ? "ended first, " : "");
	describe_rank_state(out, group);
	say(out, "\n");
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

		/* The last group is the largest of the unsuspected. */
		if (out->everything || i < MAX_GROUPS - 1 || i == groups->len - 1) {
			describe_group(out, group);
			describe_waits(out, group, groups->pdata[0]);
		} else {
			left_out += ranges_count(group->ranges);
		}
	}
	if (left_out)
		say(out, "  and %s elsewhere; --all lists them\n", counted(out, left_out, "rank"));
	if (states.deadlock_s > 0)
		say(out, "No rank has left its call for %s, which may be a deadlock.\n",
		    seconds(out, states.deadlock_s));
}
