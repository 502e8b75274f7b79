/* Putting the hosts on one clock, without a message of ours.
 *
 * A message arrives after it was sent, and nobody leaves a barrier before all have come. Each such
 * fact bounds the difference of two clocks from one side, and we take the middle. */
#include <math.h>

#include "reporter/analysis/trace/aligned_trace.h"
#include "reporter/util/pairs.h"

enum {
	MAX_ROUNDS = 64
};

/* What happened at EARLY_NS on one clock came before LATE_NS on another. */
struct fact {
	uint32_t early, late;
	double early_ns, late_ns;
};

/* The offset of the late clock is at least that of the early one plus this. */
struct bound {
	uint32_t early, late;
	double least_ns;
};

#define fact_at(facts, index) (&g_array_index(facts, struct fact, index))
#define bound_at(bounds, index) (&g_array_index(bounds, struct bound, index))

/* What one clock saw of one instance of a collective: the last arrival and the first departure. */
struct meeting {
	uint64_t name;
	uint32_t clock;
	double start_ns, end_ns;
};

static int by_name_and_clock(const void *a, const void *b)
{
	const struct meeting *first = a;
	const struct meeting *second = b;

	return ORDER(first->name, second->name) ?: ORDER(first->clock, second->clock);
}

static void narrow(void *sum, const void *more)
{
	struct meeting *meeting = sum;

	meeting->start_ns = fmax(meeting->start_ns, ((const struct meeting *)more)->start_ns);
	meeting->end_ns = fmin(meeting->end_ns, ((const struct meeting *)more)->end_ns);
}

static void add_fact(GArray *facts, struct fact fact)
{
	if (fact.early != fact.late)
		g_array_append_val(facts, fact);
}

static GArray *gather_facts(const struct aligned_trace *aligned)
{
	g_autoptr(GArray) meetings = g_array_new(false, false, sizeof(struct meeting));
	GArray *facts = g_array_new(false, false, sizeof(struct fact));

	for (size_t i = 0; i < aligned->event_count; i++) {
		const struct aligned_event *event = &aligned->events[i];
		const struct span *span = event->span;
		const struct span *send = event->partner ? event->partner->span : NULL;

		if (event->raw->kind == RANK_EVENT_MEETING)
			g_array_append_vals(meetings,
					    &(struct meeting){event->raw->mark, span->track->clock,
							      span->start_ns, span->end_ns},
					    1);
		if (send && event_awaits_send(event))
			add_fact(facts, (struct fact){send->track->clock, span->track->clock,
						      send->start_ns, span->end_ns});
	}
	sort_and_join(meetings, by_name_and_clock, narrow);
	for (unsigned i = 0, first = 0; i < meetings->len; i++) {
		const struct meeting *other = &g_array_index(meetings, struct meeting, i);
		const struct meeting *hub;

		first = other->name == g_array_index(meetings, struct meeting, first).name ? first
											   : i;
		hub = &g_array_index(meetings, struct meeting, first);
		add_fact(facts,
			 (struct fact){hub->clock, other->clock, hub->start_ns, other->end_ns});
		add_fact(facts,
			 (struct fact){other->clock, hub->clock, other->start_ns, hub->end_ns});
	}
	return facts;
}

/* The tightest of each pair of clocks, from COUNT FACTS. The two directions are neighbours. */
static GArray *bounds_of(const struct fact *facts, unsigned count)
{
	g_autoptr(GHashTable) numbers = pair_table_new();
	GArray *bounds = g_array_new(false, false, sizeof(struct bound));

	for (unsigned i = 0; i < count; i++) {
		const struct fact *fact = &facts[i];
		uint32_t low = MIN(fact->early, fact->late);
		uint32_t high = MAX(fact->early, fact->late);
		uint32_t index = pair_number(numbers, low, high, bounds->len);
		struct bound *bound;

		if (index == bounds->len)
			g_array_append_vals(
				bounds,
				(struct bound[]){{low, high, -INFINITY}, {high, low, -INFINITY}},
				2);
		bound = bound_at(bounds, index + (fact->early == high));
		bound->least_ns = fmax(bound->least_ns, fact->early_ns - fact->late_ns);
	}
	return bounds;
}

/* Sets clocks from their neighbours, as far as bounds of two sides reach from ROOT. Returns how far
 * one may be off. ERRORS_NS is NAN for the clocks that have not been set. */
static double spread_from(unsigned root, const GArray *bounds, GArray *const *bounds_of_clock,
			  double *offsets_ns, double *errors_ns)
{
	g_autoptr(GArray) queue = g_array_append_val(g_array_new(false, false, sizeof(root)), root);
	double most_ns = errors_ns[root] = 0;

	for (unsigned at = 0; at < queue->len; at++) {
		unsigned clock = g_array_index(queue, unsigned, at);

		for (unsigned i = 0; i < bounds_of_clock[clock]->len; i++) {
			unsigned index = g_array_index(bounds_of_clock[clock], unsigned, i);
			const struct bound *bound = bound_at(bounds, index);
			double back_ns = bound_at(bounds, index ^ 1)->least_ns;

			if (!isnan(errors_ns[bound->late]) || !isfinite(bound->least_ns + back_ns))
				continue;
			offsets_ns[bound->late] =
				offsets_ns[clock] + (bound->least_ns - back_ns) / 2;
			errors_ns[bound->late] =
				errors_ns[clock] + fabs(bound->least_ns + back_ns) / 2;
			most_ns = fmax(most_ns, errors_ns[bound->late]);
			g_array_append_val(queue, bound->late);
		}
	}
	return most_ns;
}

/* Returns how far a clock may be off, or NAN if some are bound from one side at most. */
static double take_middles(const GArray *bounds, unsigned clock_count, double *offsets_ns)
{
	g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	double *errors_ns = g_new(double, clock_count);
	double error_ns = 0;

	for (unsigned i = 0; i < clock_count; i++) {
		g_ptr_array_add(lists, g_array_new(false, false, sizeof(unsigned)));
		errors_ns[i] = NAN;
	}
	for (unsigned i = 0; i < bounds->len; i++)
		g_array_append_val(lists->pdata[bound_at(bounds, i)->early], i);
	for (unsigned root = 0; root < clock_count; root++)
		if (isnan(errors_ns[root]))
			error_ns = spread_from(root, bounds, (GArray **)lists->pdata, offsets_ns,
					       errors_ns) +
				   (root ? NAN : 0);
	g_free(errors_ns);
	return error_ns;
}

/* Puts clocks forward until all bounds hold. Fails if they do not come to rest. */
static bool satisfy(const GArray *bounds, double *offsets_ns)
{
	bool has_moved = true;

	for (int round = 0; round < MAX_ROUNDS && has_moved; round++) {
		has_moved = false;
		for (unsigned i = 0; i < bounds->len; i++) {
			const struct bound *bound = bound_at(bounds, i);
			double least_ns = offsets_ns[bound->early] + bound->least_ns;

			if (offsets_ns[bound->late] < least_ns - 0.5) {
				offsets_ns[bound->late] = least_ns;
				has_moved = true;
			}
		}
	}
	return !has_moved;
}

struct solution {
	double *offsets_ns;
	double error_ns;
	bool holds;
};

static struct solution solve(const struct fact *facts, unsigned count, const double *guess_ns,
			     unsigned clock_count)
{
	g_autoptr(GArray) bounds = bounds_of(facts, count);
	size_t size_bytes = clock_count * sizeof(double);
	struct solution solution = {memcpy(g_malloc(size_bytes), guess_ns, size_bytes), 0, false};
	double *moved_ns = g_malloc(size_bytes);

	solution.error_ns = take_middles(bounds, clock_count, solution.offsets_ns);
	solution.holds = satisfy(bounds, memcpy(moved_ns, solution.offsets_ns, size_bytes));
	if (solution.holds)
		memcpy(solution.offsets_ns, moved_ns, size_bytes);
	g_free(moved_ns);
	return solution;
}

static double fact_ns(const struct fact *fact, const double *offsets_ns)
{
	return fact->late_ns + offsets_ns[fact->late];
}

static int by_time(const void *a, const void *b, void *offsets_ns)
{
	return ORDER(fact_ns(a, offsets_ns), fact_ns(b, offsets_ns));
}

/* Clocks that no offset can satisfy run at different speeds. These come from the offsets that suit
 * the first and the second half of the facts. */
static void allow_for_drift(struct aligned_trace *aligned, GArray *facts, const double *offsets_ns)
{
	unsigned half = facts->len / 2;
	struct solution early, late;
	double early_ns, span_ns;

	g_array_sort_with_data(facts, by_time, (void *)offsets_ns);
	early = solve(fact_at(facts, 0), half, offsets_ns, aligned->clock_count);
	late = solve(fact_at(facts, half), facts->len - half, offsets_ns, aligned->clock_count);
	early_ns = fact_ns(fact_at(facts, half / 2), offsets_ns);
	span_ns = fact_ns(fact_at(facts, half + half / 2), offsets_ns) - early_ns;
	for (size_t i = 0; i < aligned->span_count; i++) {
		struct span *span = &aligned->spans[i];
		unsigned clock = span->track->clock;
		double drift_ns = late.offsets_ns[clock] - early.offsets_ns[clock];
		double rate = fabs(drift_ns) < span_ns / 100 ? drift_ns / span_ns : 0;
		double offset_ns = rate != 0 ? early.offsets_ns[clock] - offsets_ns[clock] : 0;

		span->start_ns += offset_ns + rate * (span->start_ns - early_ns);
		span->end_ns += offset_ns + rate * (span->end_ns - early_ns);
	}
	aligned->clock_error_ns = early.error_ns + late.error_ns;
	g_free(early.offsets_ns);
	g_free(late.offsets_ns);
}

void clocks_align(struct aligned_trace *aligned, const double *offsets_ns)
{
	g_autoptr(GArray) facts = gather_facts(aligned);
	struct solution whole =
		solve((struct fact *)facts->data, facts->len, offsets_ns, aligned->clock_count);

	for (size_t i = 0; i < aligned->span_count; i++) {
		aligned->spans[i].start_ns += whole.offsets_ns[aligned->spans[i].track->clock];
		aligned->spans[i].end_ns += whole.offsets_ns[aligned->spans[i].track->clock];
	}
	aligned->clock_error_ns = whole.error_ns;
	if (!whole.holds)
		allow_for_drift(aligned, facts, whole.offsets_ns);
	g_free(whole.offsets_ns);
}
