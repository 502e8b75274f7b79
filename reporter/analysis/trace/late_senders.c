#include "reporter/analysis/trace/late_senders.h"

#include <math.h>

/* One site's loss to one sender. */
struct loss {
	const char *site_key; /* interned */
	struct late_sender late;
	double of_late_rank_s;
};

const struct aligned_event *late_senders_last(const struct span *span)
{
	const struct aligned_event *last = NULL;

	for (const struct aligned_event *event = span->first; event; event = event->next) {
		if (!event_awaits_send(event))
			continue;
		if (!event->partner)
			return NULL;
		if (!last || event->partner->span->start_ns > last->span->start_ns)
			last = event->partner;
	}
	return last;
}

double late_senders_wait_ns(const struct span *span, const struct aligned_event *send)
{
	return fmax(fmin(send->span->start_ns, span->end_ns) - span->start_ns, 0);
}

static int by_site(const void *a, const void *b)
{
	const char *first = ((const struct loss *)a)->site_key;
	const char *second = ((const struct loss *)b)->site_key;

	return first == second ? 0 : strcmp(first, second);
}

static int by_site_and_sender(const void *a, const void *b)
{
	return by_site(a, b)
		       ?: ORDER(((const struct loss *)a)->late.late_rank,
				((const struct loss *)b)->late.late_rank);
}

static void add_calls(void *sum, const void *more)
{
	const struct late_sender *other = &((const struct loss *)more)->late;
	struct late_sender *late = &((struct loss *)sum)->late;

	late->count += other->count;
	late->seconds += other->seconds;
	late->late_s += other->late_s;
}

static void add_of_same_sender(void *sum, const void *more)
{
	add_calls(sum, more);
	((struct loss *)sum)->of_late_rank_s += ((const struct loss *)more)->of_late_rank_s;
}

static void add_of_other_sender(void *sum, const void *more)
{
	const struct loss *other = more;
	struct loss *loss = sum;

	add_calls(sum, more);
	if (other->of_late_rank_s > loss->of_late_rank_s) {
		loss->of_late_rank_s = other->of_late_rank_s;
		loss->late.late_rank = other->late.late_rank;
	}
}

static int by_falling_loss(const void *a, const void *b)
{
	return ORDER(((const struct late_sender *)b)->late_s,
		     ((const struct late_sender *)a)->late_s);
}

/* A loss of nothing for each frame. It has no key unless the frame is a call that may wait. */
static GArray *blank_losses(const struct frames *frames)
{
	GArray *losses = g_array_new(false, true, sizeof(struct loss));

	for (uint32_t i = 0; i < frames_count(frames); i++) {
		const struct frame *frame = frames_at(frames, i);
		struct call_site site = {.name = frame->name};
		g_autofree char *key = NULL;

		if (frame->locations)
			site.location = *stack_frame(frame->locations, 0);
		if (frame_is_mpi(frame) && function_class(frame->name) != CALL_POLL)
			key = site_key(&site);
		g_array_append_vals(losses,
				    &(struct loss){g_intern_string(key),
						   {site.name, site.location, .count = 1},
						   0},
				    1);
	}
	return losses;
}

static GArray *losses_of(const struct aligned_trace *aligned)
{
	g_autoptr(GArray) blanks = blank_losses(&aligned->run->frames);
	GArray *losses = g_array_new(false, false, sizeof(struct loss));

	for (unsigned t = 0; t < aligned->tracks->len; t++) {
		g_autoptr(GArray) of_track = g_array_new(false, false, sizeof(struct loss));
		const struct track *track = aligned->tracks->pdata[t];

		for (const struct span *span = track->first; span; span = span->next) {
			struct loss loss =
				g_array_index(blanks, struct loss, span->first->raw->frame);
			const struct aligned_event *send = late_senders_last(span);

			if (!send || !loss.site_key)
				continue;
			loss.late.seconds = (span->end_ns - span->start_ns) / 1e9;
			loss.late.late_s = loss.of_late_rank_s =
				late_senders_wait_ns(span, send) / 1e9;
			loss.late.late_rank = event_rank(send);
			g_array_append_val(of_track, loss);
		}
		sort_and_join(of_track, by_site_and_sender, add_of_same_sender);
		g_array_append_vals(losses, of_track->data, of_track->len);
	}
	sort_and_join(losses, by_site_and_sender, add_of_same_sender);
	sort_and_join(losses, by_site, add_of_other_sender);
	return losses;
}

void late_senders_find(struct run *run)
{
	g_auto(aligned_trace_t) aligned = aligned_trace_of(run);
	g_autoptr(GArray) losses = losses_of(&aligned);
	struct trace *trace = run->trace;

	g_array_set_size(trace->late_senders, 0);
	for (unsigned i = 0; i < losses->len; i++)
		g_array_append_val(trace->late_senders, g_array_index(losses, struct loss, i).late);
	g_array_sort(trace->late_senders, by_falling_loss);
	trace->unpaired = aligned.unpaired;
	trace->clock_error_s = (aligned.clock_error_ns + aligned.most_delay_ns) / 1e9;
}
