/* Finds when each sampled call was released, which is when the last rank that it needs posted its
 * part.
 *
 * The sample has neither tags nor communicators. It has the number of each message among those
 * between its two ranks, which both count in the order of posting. So a call is taken to need the
 * peer's post with its own number or, if that came only after the call had ended, the latest
 * earlier one. */
#include <math.h>

#include "reporter/analysis/waiting/posts.h"
#include "reporter/analysis/waiting/steps.h"

/* A post with the right number counts even if, by the aligned clocks, it came this long after the
 * call's end, plus this share of the call's length. */
#define CLOCK_ERROR_S 30e-6
#define CLOCK_ERROR_SHARE 0.05
/* A rank that has posted may still hold a transfer up until it calls MPI again. That is assumed if
 * the call ends so soon afterwards that this share of its remaining time fell in the rank's work.
 */
#define MIN_UNATTENDED_SHARE 0.8
/* Shorter waits count as transfer. Keeping an excerpt delays each call by a part of this, which
 * changes who comes first. */
#define MIN_WAIT_S 2e-6
/* Polls that are further apart belong to different loops. */
#define MAX_POLL_GAP_S 2e-3

enum {
	MAX_STEPS_BACK = 128, /* how many calls or posts a search looks at */
	MAX_CALLS_TO_ATTEND = 4,
	/* This is for each call that may need any rank, or all members of a collective. */
	MAX_RANKS_TO_CHECK = 64,
};

/* The search for the release of a call, or of a loop of polls. */
struct search {
	const struct call_sample *sample;
	const GArray *posts;
	const struct series *series;
	double start_s, end_s;
	double min_s, max_s; /* the release lies between these */
	const struct series *releaser;
	bool is_off_node;
};

static void note_release(struct search *search, const struct series *other, double at_s)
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

	note_release(search, other, posted_s);
	for (int i = 0; i < MAX_CALLS_TO_ATTEND && call > other->first; i++, call--)
		if (!(call->flags & CALL_IS_MARK) && search->end_s > from_s &&
		    call->start_s - MAX(call[-1].end_s, from_s) >
			    MIN_UNATTENDED_SHARE * (search->end_s - from_s))
			note_release(search, other, call->start_s);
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
		note_post(search, post->series, post->call->start_s);
		return;
	}
	if (!other || !series_lasts_until(other, search->end_s) || peer->lacks_messages) {
		search->max_s = search->end_s;
		return;
	}
	post = latest_post(posts_until(search->posts, peer->rank, opposite, clock, search->end_s),
			   link->number);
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
	if (post)
		note_release(search, post->series, post->call->start_s);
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

	if (post)
		note_release(search, post->series, post->call->start_s);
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
		if (post[-1].call->traits->can_wait)
			note_release(search, post[-1].series, post[-1].call->start_s);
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

static void consider(struct search *search, const struct sampled_call *call, struct call_link link)
{
	const struct sampled_rank *peer = call_sample_peer(search->sample, link.peer);

	if (link_is_collective(&link))
		consider_collective(search, call, &link);
	else if (link.peer == (RANK_PEER_RECEIVE | RANK_PEER_ANY))
		consider_any_source(search);
	else if (!peer || !(link.peer & RANK_PEER_COLLECTIVE))
		search->max_s = search->end_s;
	else if (peer != search->series->rank)
		consider_message(search, peer, &link);
}

/* A poll does not say what it is for. So a loop of polls is taken to wait for all that its rank has
 * posted since it last waited, and else for a message from any rank. */
static void consider_polls(struct search *search, const struct sampled_call *first)
{
	bool has_posted = false;

	for (const struct sampled_call *call = first;
	     !first->traits->probes && call > search->series->first &&
	     first - call < MAX_STEPS_BACK && call[-1].traits->class != CALL_COMPLETION;
	     call--) {
		if (call[-1].traits->class == CALL_POLL && has_posted)
			break;
		if (!call[-1].traits->nonblocking)
			continue;
		has_posted = true;
		call_for_each_link(link, call - 1)
			consider(search, first, *link);
	}
	if (!has_posted)
		consider_any_source(search);
}

/* Returns the last poll of the loop that starts with FIRST. */
static struct sampled_call *end_of_loop(const struct series *series, struct sampled_call *first)
{
	while (first < series->last && first[1].traits->class == CALL_POLL &&
	       first[1].start_s - first->end_s < MAX_POLL_GAP_S)
		first++;
	return first;
}

static void apply(const struct search *search, struct sampled_call *call)
{
	call->min_wait_s = CLAMP(search->min_s - call->start_s, 0, call_length_s(call));
	call->max_wait_s =
		CLAMP(search->max_s - call->start_s, call->min_wait_s, call_length_s(call));
	call->releaser = call->min_wait_s > 0 ? search->releaser : NULL;
	call->is_off_node = search->is_off_node;
}

/* Deals with the call FIRST, or with the loop of polls that it starts. Returns the last call dealt
 * with. */
static struct sampled_call *find_release(struct search search, struct sampled_call *first)
{
	bool is_poll = first->traits->class == CALL_POLL;
	struct sampled_call *last = is_poll ? end_of_loop(search.series, first) : first;

	search.min_s = search.max_s = search.start_s = first->start_s;
	search.end_s = last->end_s;
	if (is_poll)
		consider_polls(&search, first);
	/* The loop may go on beyond the series, and a collective without an id has no link. */
	if (is_poll ? last == search.series->last
		    : !first->link_count && first->traits->class != CALL_COMPLETION &&
			      first->traits->class != CALL_POINT_TO_POINT)
		search.max_s = search.end_s;
	for (unsigned i = 0; !is_poll && i < first->link_count; i++)
		consider(&search, first, first->links[i]);
	if (search.min_s - search.start_s < MIN_WAIT_S)
		search.min_s = search.start_s;
	if (search.max_s - search.start_s < MIN_WAIT_S)
		search.max_s = search.start_s;
	for (struct sampled_call *call = first; call <= last; call++)
		apply(&search, call);
	return last;
}

void releases_find(struct call_sample *sample)
{
	g_autoptr(GArray) posts = posts_index(sample);

	sample_for_each_series(series, sample) {
		series_for_each_call(call, series)
			if (call->traits->can_wait)
				call = find_release(
					(struct search){sample, posts, .series = series}, call);
	}
}
