/* The steps of waiting_estimate(), in their order. This header is private to the folder, and
 * call_sample.h explains the terms. */
#pragma once

#include "reporter/analysis/waiting/call_sample.h"

/* Sets the waiting of each synchronizing collective that has a sketch (model/sketch.h) and no known
 * waiting yet, and frees all sketches (sketches.c). */
void sketches_estimate(struct run *run);

/* Returns the sample in the call logs of RUN, which must outlive it (logs.c). SITE_BY_ID maps each
 * id of a call site to that site. */
struct call_sample *logs_sample(const struct run *run, GHashTable *site_by_id);

/* Gives each call that waits for a message that message's number, as far as it can be told. In a
 * call log, the call has that of its rank's last post (numbering.c). */
void numbering_correct_waits(struct call_sample *sample);

/* Shifts the times of the clocks that messages or collectives connect, so that they agree, and
 * gives their series one `clock` (alignment.c). */
void alignment_apply(struct call_sample *sample);

/* For the ranks whose count of receives is not that of the senders, works out the difference from
 * the times, and adds it to the numbers (numbering.c). */
void numbering_correct_receives(struct call_sample *sample);

/* Sets the bounds on the waiting of each call that can wait, and its `releaser` (releases.c). */
void releases_find(struct call_sample *sample);

/* Scales the sampled calls up to each call site that is not in the set DONE, and adds the sites
 * that get an estimate to that set. A site whose waiting is known from its sketch keeps it, unless
 * its calls are short, or a few of its transfers are very long. Sets the `weight` of the calls
 * (scaling.c). */
void scaling_apply(struct call_sample *sample, GHashTable *done);

/* Sets the steady times and the `varying_share` of the calls (variation.c). */
void variation_find(struct call_sample *sample);

/* Follows the waiting of each call that has a weight back to its cause, and adds that to the
 * `waiting` of the call sites (causes.c). */
void causes_trace(struct call_sample *sample);
