/* Finds when each sampled call was released, which is when the last rank that it needs posted its
 * part.
 *
 * A loop of polls appears in the sample as one or more "bursts" of polls that follow each other
 * closely. The pause after a burst may be work, but the rank may also have lost its CPU there. A
 * pause may even hide polls, since most of them are not timed. So a burst may have waited for a
 * post that came only after its end. */
#include "reporter/analysis/waiting/posts.h"
#include "reporter/analysis/waiting/search.h"
#include "reporter/analysis/waiting/steps.h"

/* Shorter waits count as transfer. Keeping an excerpt delays each call by a part of this, which
 * changes who comes first. */
#define MIN_WAIT_S 2e-6
/* Polls that are further apart belong to different bursts. */
#define MAX_POLL_GAP_S 2e-3
/* A longer pause between probes and a receive is more likely work than a turn of another process
 * on the CPU. */
#define MAX_LOST_CPU_S 25e-3

static bool is_poll(const struct sampled_call *call)
{
	return call->traits->class == CALL_POLL;
}

static struct sampled_call *start_of_burst(const struct series *series, struct sampled_call *last)
{
	while (last > series->first && is_poll(last - 1) &&
	       call_work_before_s(last) < MAX_POLL_GAP_S)
		last--;
	return last;
}

static void apply(const struct search *search, struct sampled_call *call)
{
	double min_s =
		search->min_s - search->start_s < MIN_WAIT_S ? search->start_s : search->min_s;
	double max_s =
		search->max_s - search->start_s < MIN_WAIT_S ? search->start_s : search->max_s;

	call->min_wait_s = CLAMP(min_s - call->start_s, 0, call_length_s(call));
	call->max_wait_s = CLAMP(max_s - call->start_s, call->min_wait_s, call_length_s(call));
	call->releaser = call->min_wait_s > 0 ? search->releaser : NULL;
	call->is_off_node = search->is_off_node;
}

static void find_release_of_call(struct search blank, struct sampled_call *call)
{
	struct search search = search_within(blank, call->start_s, call->end_s);

	/* A collective without an id has no link. */
	if (!call->link_count && call->traits->class != CALL_COMPLETION &&
	    call->traits->class != CALL_POINT_TO_POINT)
		search.max_s = search.end_s;
	call_for_each_link(link, call)
		search_consider_link(&search, call, *link);
	apply(&search, call);
}

static bool is_blocking_receive(const struct sampled_call *call)
{
	return call_posts(call) && !call->traits->nonblocking && call->link_count == 1 &&
	       (call->links->peer & RANK_PEER_COLLECTIVE) == RANK_PEER_RECEIVE;
}

/* Returns whether BURST, which starts with FIRST and is followed by the call NEXT, was for a post
 * that comes after its end, should there be one. A probe that finds a message is followed by its
 * receive, and a rank's only request is not tested again once it is complete. */
static bool is_for_later_post(const struct search *burst, const struct sampled_call *first,
			      const struct sampled_call *next)
{
	if (first->traits->probes)
		return is_poll(next) ||
		       (is_blocking_receive(next) && call_work_before_s(next) < MAX_LOST_CPU_S);
	if (!is_poll(next))
		return !burst->has_found_post && !burst->takes_any_source;
	return !burst->has_found_post || (burst->link_count == 1 && !burst->takes_any_source);
}

/* Lets BURST, of the polls from FIRST to LAST, wait until its end if its loop was released only
 * later. If it may have ended by finding something else, only the upper bound grows. FOLLOWING is
 * the search of the next burst, which counts only if no other call lies in between. */
static void consider_sequel(struct search *burst, struct search blank,
			    const struct sampled_call *first, const struct sampled_call *last,
			    const struct search *following)
{
	const struct sampled_call *next = last + 1;
	bool polls_again = is_poll(next);
	bool is_sure = is_for_later_post(burst, first, next);
	bool is_loop = first < last || (last->flags & CALL_IS_POLLS) || first->traits->probes;
	struct search sequel = search_within(blank, last->end_s, next->start_s);

	if (polls_again ? !is_sure && next->site != last->site : !is_loop)
		return;
	if (polls_again && following->releaser) {
		sequel = *following;
	} else {
		sequel.is_of_pause = true;
		search_consider_polls(&sequel, first);
	}
	if (sequel.releaser && is_sure)
		search_note_release(burst, sequel.releaser, burst->end_s);
	else if (sequel.releaser || (polls_again && following->max_s > following->start_s))
		burst->max_s = burst->end_s;
}

/* Deals with the burst that ends with LAST, and returns its first poll. *FOLLOWING is the search of
 * the next burst, and is replaced with that of this one. */
static struct sampled_call *find_release_of_burst(struct search blank, struct sampled_call *last,
						  struct search *following)
{
	const struct series *series = blank.series;
	struct sampled_call *first = start_of_burst(series, last);
	struct search own = search_within(blank, first->start_s, last->end_s);
	struct search whole;

	search_consider_polls(&own, first);
	/* The loop may go on beyond the series, or have gone on until the rank was killed. */
	if (last == series->last ||
	    (last + 1 == series->last && (last[1].flags & CALL_IS_MARK) && !series->reaches_end))
		own.max_s = own.end_s;
	whole = own;
	if (last < series->last)
		consider_sequel(&whole, blank, first, last, following);
	*following = whole;
	/* A brief burst may be a single test that completes a send before its receive is posted. */
	for (struct sampled_call *call = first; call <= last; call++)
		apply(own.end_s - own.start_s < RANK_LONG_CALL_NS / 1e9 ? &own : &whole, call);
	return first;
}

void releases_find(struct call_sample *sample)
{
	g_autoptr(GArray) posts = posts_index(sample);

	sample_for_each_series(series, sample) {
		struct search blank = {sample, posts, .series = series};
		struct search following = blank;

		for (struct sampled_call *end = series->last + 1; end > series->first;) {
			struct sampled_call *call = --end;

			if (is_poll(call))
				end = find_release_of_burst(blank, call, &following);
			else if (call->traits->can_wait)
				find_release_of_call(blank, call);
		}
	}
}
