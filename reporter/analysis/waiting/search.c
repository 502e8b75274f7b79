#include "reporter/analysis/waiting/search.h"

#include <math.h>

#include "reporter/analysis/waiting/posts.h"

/* A post with the right number counts even if, by the aligned clocks, it came this long after the
 * call's end, plus this share of the call's length. */
#define CLOCK_ERROR_S 30e-6
#define CLOCK_ERROR_SHARE 0.05
/* A rank that has posted may still hold a transfer up until it calls MPI again. That is assumed if
 * the call ends so soon afterwards that this share of its remaining time fell in the rank's work.
 */
#define MIN_UNATTENDED_SHARE 0.8

enum {
	MAX_STEPS_BACK = 128, /* how many calls or posts a search looks at */
	MAX_CALLS_TO_ATTEND = 4,
	/* This is for each call that may need any rank, or all members of a collective. */
	MAX_RANKS_TO_CHECK = 64,
};

void search_note_release(struct search *search, const struct series *other, double at_s)
{
	at_s = MIN(at_s, search->end_s);
	search->max_s = MAX(search->max_s, at_s);
	search->is_off_node |= other->rank->host != search->series->rank->host;
	if (at_s > search->min_s) {
		search->min_s = at_s;
		search->releaser = other;
	}
}

/* OTHER has posted its part by POSTED_S. */
static void note_post(struct search *search, const struct series *other, double posted_s)
{
	const struct sampled_call *call = series_call_at(other, search->end_s);
	double from_s = MAX(posted_s, search->start_s);

	search_note_release(search, other, posted_s);
	if (search->is_of_pause)
		return;
	for (int i = 0; i < MAX_CALLS_TO_ATTEND && call > other->first; i++, call--)
		if (!(call->flags & CALL_IS_MARK) && search->end_s > from_s &&
		    call->start_s - MAX(call[-1].end_s, from_s) >
			    MIN_UNATTENDED_SHARE * (search->end_s - from_s))
			search_note_release(search, other, call->start_s);
}

static double clock_error_s(const struct search *search)
{
	return search->sample->clock_count > 1 || search->is_off_node
		       ? CLOCK_ERROR_S + CLOCK_ERROR_SHARE * (search->end_s - search->start_s)
		       : 0;
}

/* Returns the link by which a peer refers to the rank of SEARCH, for a message that LINK refers to
 * there. */
static uint32_t opposite_of(const struct search *search, const struct call_link *link)
{
	return (~link->peer & RANK_PEER_COLLECTIVE) |
	       (RANK_PEER_FIRST + search->series->rank->rank);
}

static const struct post *post_with_number(struct posts posts, uint32_t number)
{
	for (const struct post *post = posts.end;
	     post > posts.first && posts.end - post < MAX_STEPS_BACK; post--)
		if (post[-1].number == number)
			return post - 1;
	return NULL;
}

/* NUMBER is the highest that counts, or NUMBER_UNKNOWN. */
static const struct post *latest_post(struct posts posts, uint32_t number)
{
	for (const struct post *post = posts.end;
	     post > posts.first && posts.end - post < MAX_STEPS_BACK; post--)
		if (number == NUMBER_UNKNOWN || post[-1].number == NUMBER_UNKNOWN ||
		    numbers_apart(post[-1].number, number) <= 0)
			return post - 1;
	return NULL;
}

static void consider_message(struct search *search, const struct sampled_rank *peer,
			     const struct call_link *link)
{
	unsigned clock = search->series->clock;
	const struct series *other = sampled_rank_series_at(peer, clock, search->end_s);
	uint32_t opposite = opposite_of(search, link);
	const struct post *post = NULL;

	search->is_off_node |= peer->host != search->series->rank->host;
	if (link->number != NUMBER_UNKNOWN)
		post = post_with_number(posts_until(search->posts, peer->rank, opposite, clock,
						    search->end_s + clock_error_s(search)),
					link->number);
	if (post) {
		search->has_found_post = true;
		note_post(search, post->series, post->call->start_s);
		return;
	}
	if (!other || !series_lasts_until(other, search->end_s) || peer->lacks_messages) {
		search->max_s = search->end_s;
		return;
	}
	post = latest_post(posts_until(search->posts, peer->rank, opposite, clock, search->end_s),
			   link->number);
	search->has_found_post |=
		post && (link->number == NUMBER_UNKNOWN || post->number == NUMBER_UNKNOWN);
	if (post && post->series == other)
		note_post(search, other, post->call->start_s);
	else
		search->max_s = MAX(search->max_s, other->first->start_s);
	post = link->peer & RANK_PEER_SEND
		       ? latest_post(posts_until(search->posts, peer->rank,
						 RANK_PEER_RECEIVE | RANK_PEER_ANY, clock,
						 search->end_s),
				     NUMBER_UNKNOWN)
		       : NULL;
	search->has_found_post |= post != NULL;
	if (post)
		search_note_release(search, post->series, post->call->start_s);
}

/* Returns the latest time at which some rank's calls have begun to be known without a gap until the
 * end of SEARCH, or that end if there is a rank whose calls are not known then. */
static double all_known_since_s(const struct search *search)
{
	double since_s = -INFINITY;

	if (search->sample->ranks->len < search->sample->run->size ||
	    search->sample->ranks->len > MAX_RANKS_TO_CHECK)
		return search->end_s;
	pointers_for_each(const struct sampled_rank, rank, search->sample->ranks) {
		const struct series *series =
			sampled_rank_series_at(rank, search->series->clock, search->end_s);

		if (!series || !series_lasts_until(series, search->end_s) || rank->lacks_messages)
			return search->end_s;
		since_s = MAX(since_s, series->first->start_s);
	}
	return since_s;
}

static void consider_any_source(struct search *search)
{
	const struct post *post = latest_post(
		posts_until(search->posts, POST_OF_ANY_RANK,
			    RANK_PEER_SEND | (RANK_PEER_FIRST + search->series->rank->rank),
			    search->series->clock, search->end_s),
		NUMBER_UNKNOWN);

	search->takes_any_source = true;
	search->has_found_post |= post != NULL;
	if (post)
		search_note_release(search, post->series, post->call->start_s);
	search->max_s = MAX(search->max_s, all_known_since_s(search));
}

/* The call is taken to have needed every member that came before its end. Where it need not wait
 * for all, that may take in a member that only happened to come then. So no call is given less
 * transfer than the quickest member's whole call. */
static void consider_collective(struct search *search, const struct sampled_call *call,
				const struct call_link *link)
{
	unsigned clock = search->series->clock;
	struct posts all =
		posts_until(search->posts, POST_OF_ANY_RANK, link->peer, clock, INFINITY);
	struct posts come = posts_until(search->posts, POST_OF_ANY_RANK, link->peer, clock,
					search->end_s + clock_error_s(search));
	double quickest_s = search->end_s - search->start_s;

	for (const struct post *post = all.end;
	     post > all.first && all.end - post < MAX_RANKS_TO_CHECK; post--)
		quickest_s = MIN(quickest_s, call_length_s(post[-1].call));
	for (const struct post *post = come.end;
	     post > come.first && come.end - post < MAX_RANKS_TO_CHECK; post--) {
		if (post[-1].series->rank == search->series->rank)
			continue;
		search->has_found_post = true;
		if (post[-1].call->traits->can_wait)
			search_note_release(search, post[-1].series, post[-1].call->start_s);
		else
			note_post(search, post[-1].series, post[-1].call->start_s);
	}
	if (all.first == all.end || all.end - all.first != all.first->number) {
		search->max_s = MAX(search->max_s, all_known_since_s(search));
	} else if (call_posts(call)) {
		search->min_s =
			MAX(MIN(search->min_s, search->end_s - quickest_s), search->start_s);
		search->max_s = search->min_s;
	}
}

void search_consider_link(struct search *search, const struct sampled_call *call,
			  struct call_link link)
{
	const struct sampled_rank *peer = call_sample_peer(search->sample, link.peer);

	search->link_count++;
	if (link_is_collective(&link))
		consider_collective(search, call, &link);
	else if (link.peer == (RANK_PEER_RECEIVE | RANK_PEER_ANY))
		consider_any_source(search);
	else if (!peer || !(link.peer & RANK_PEER_COLLECTIVE))
		search->max_s = search->end_s;
	else if (peer != search->series->rank)
		consider_message(search, peer, &link);
}

void search_consider_polls(struct search *search, const struct sampled_call *first)
{
	const struct sampled_call *call = first;
	bool has_posted = false;

	if (first->traits->probes) {
		consider_any_source(search);
		return;
	}
	for (; call > search->series->first && first - call < MAX_STEPS_BACK &&
	       call[-1].traits->class != CALL_COMPLETION;
	     call--) {
		if (call[-1].traits->class == CALL_POLL && has_posted)
			break;
		if (!call[-1].traits->nonblocking)
			continue;
		has_posted = true;
		call_for_each_link(link, call - 1)
			search_consider_link(search, first, *link);
	}
	if (has_posted)
		return;
	consider_any_source(search);
	/* The sample lacks the post, which may as well be of a send or a collective. */
	if (!search->releaser && (call == search->series->first || first - call == MAX_STEPS_BACK))
		search->max_s = search->end_s;
}
