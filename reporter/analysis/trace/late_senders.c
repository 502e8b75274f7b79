#include "reporter/analysis/trace/late_senders.h"

#include <math.h>

/* What one call site lost to late senders: at first to one sender, and in the end to all. */
struct site_loss {
	const char *site_key; /* interned */
	struct late_sender late;
	double of_late_rank_s; /* while senders are joined: the part that late.late_rank caused */
};

#define loss_at(losses, index) (&g_array_index(losses, struct site_loss, index))

const struct aligned_event *late_senders_last_send(const struct span *span)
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
	const char *first = ((const struct site_loss *)a)->site_key;
	const char *second = ((const struct site_loss *)b)->site_key;

	return first == second ? 0 : strcmp(first, second);
}

static int by_site_and_sender(const void *a, const void *b)
{
	return by_site(a, b)
		       ?: ORDER(((const struct site_loss *)a)->late.late_rank,
				((const struct site_loss *)b)->late.late_rank);
}

static void add_calls(void *sum, const void *more)
{
	const struct late_sender *other = &((const struct site_loss *)more)->late;
	struct late_sender *late = &((struct site_loss *)sum)->late;

	late->count += other->count;
	late->seconds += other->seconds;
	late->late_s += other->late_s;
}

static void add_other_sender(void *sum, const void *more)
{
	const struct site_loss *other = more;
	struct site_loss *loss = sum;

	add_calls(sum, more);
	if (other->of_late_rank_s > loss->of_late_rank_s) {
		loss->of_late_rank_s = other->of_late_rank_s;
		loss->late.late_rank = other->late.late_rank;
	}
}

static int by_descending_loss(const void *a, const void *b)
{
	return ORDER(((const struct late_sender *)b)->late_s,
		     ((const struct late_sender *)a)->late_s);
}

/* Returns one call without any loss for each of FRAMES, for the spans to copy. Its key is NULL
 * unless the frame is an MPI call that may wait. */
static GArray *blank_losses(const struct frames *frames)
{
	GArray *losses = array_new(struct site_loss);

	for (uint32_t i = 0; i < frames_count(frames); i++) {
		const struct frame *frame = frames_at(frames, i);
		struct call_site site = {.name = frame->name};
		g_autofree char *key = NULL;

		if (frame->locations)
			site.location = *stack_frame(frame->locations, 0);
		if (frame_is_mpi(frame) && function_class(frame->name) != CALL_POLL)
			key = site_key(&site);
		g_array_append_vals(losses,
				    &(struct site_loss){g_intern_string(key),
							{site.name, site.location, .count = 1},
							0},
				    1);
	}
	return losses;
}

/* Returns one loss for each call site. Each track's calls are joined first, to save memory. */
static GArray *losses_of(const struct aligned_trace *trace)
{
	g_autoptr(GArray) blanks = blank_losses(&trace->run->frames);
	GArray *losses = array_new(struct site_loss);

	for (unsigned t = 0; t < trace->tracks->len; t++) {
		g_autoptr(GArray) of_track = array_new(struct site_loss);
		const struct track *track = trace->tracks->pdata[t];

		for (const struct span *span = track->first; span; span = span->next) {
			struct site_loss loss = *loss_at(blanks, span->first->record->frame);
			const struct aligned_event *send = late_senders_last_send(span);

			if (!send || !loss.site_key)
				continue;
			loss.late.seconds = (span->end_ns - span->start_ns) / 1e9;
			loss.late.late_s = late_senders_wait_ns(span, send) / 1e9;
			loss.late.late_rank = event_rank(send);
			g_array_append_val(of_track, loss);
		}
		sort_and_sum(of_track, by_site_and_sender, add_calls);
		g_array_append_vals(losses, of_track->data, of_track->len);
	}
	sort_and_sum(losses, by_site_and_sender, add_calls);
	for (unsigned i = 0; i < losses->len; i++)
		loss_at(losses, i)->of_late_rank_s = loss_at(losses, i)->late.late_s;
	sort_and_sum(losses, by_site, add_other_sender);
	return losses;
}

void late_senders_find(const struct aligned_trace *trace)
{
	g_autoptr(GArray) losses = losses_of(trace);
	struct trace *result = trace->run->trace;

	g_array_set_size(result->late_senders, 0);
	for (unsigned i = 0; i < losses->len; i++)
		g_array_append_val(result->late_senders, loss_at(losses, i)->late);
	g_array_sort(result->late_senders, by_descending_loss);
	result->unpaired = trace->unpaired;
	result->clock_error_s = (trace->clock_error_ns + trace->max_delay_ns) / 1e9;
}
