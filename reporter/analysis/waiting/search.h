/* Searches a sample for the posts that release a call. This header is private to the folder, and
 * call_sample.h explains the terms.
 *
 * The sample has neither tags nor communicators. It has the number of each message among those
 * between its two ranks, which both count in the order of posting. So a call is taken to need the
 * peer's post with its own number or, if that came only after the call had ended, the latest
 * earlier one. */
#pragma once

#include "reporter/analysis/waiting/call_sample.h"

/* The search for the release of a call, or of a burst of polls (releases.c). */
struct search {
	const struct call_sample *sample;
	const GArray *posts; /* from posts_index() */
	const struct series *series;
	double start_s, end_s;
	double min_s, max_s; /* the release lies between these */
	const struct series *releaser;
	bool is_off_node;
	bool is_of_pause; /* it covers the pause after a burst, in which nothing is transferred */
	unsigned link_count; /* how many messages and collectives have been considered */
	bool takes_any_source;
	bool has_found_post; /* a peer may have posted its part of one of them by the end */
};

/* Returns a search from START_S to END_S in the series of BLANK, which has found nothing yet. */
static inline struct search search_within(struct search blank, double start_s, double end_s)
{
	blank.min_s = blank.max_s = blank.start_s = start_s;
	blank.end_s = end_s;
	return blank;
}

/* Notes that the release came no earlier than AT_S, because of the rank of OTHER. */
void search_note_release(struct search *search, const struct series *other, double at_s);

/* Takes in the message or collective that CALL needs by its LINK. */
void search_consider_link(struct search *search, const struct sampled_call *call,
			  struct call_link link);

/* Takes in what the polls from FIRST on need. A poll does not say what it is for. So a loop of
 * tests is taken to wait for all that its rank has posted since it last waited, and else, like a
 * loop of probes, for a message from any rank. */
void search_consider_polls(struct search *search, const struct sampled_call *first);
