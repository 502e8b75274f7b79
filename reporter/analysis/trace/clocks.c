/* Puts the hosts' clocks on one time line, without a message of ours.
 *
 * A message arrives after it was sent, and no rank leaves a barrier before all have entered it.
 * Each such happened-before relation bounds the difference of two clocks from one side. Where it is
 * bounded from both sides we take the middle, as NTP does. The bounds form a system of difference
 * constraints, and Bellman-Ford relaxation then mends any that the middles break. */
#include <math.h>

#include "reporter/analysis/trace/aligned_trace.h"
#include "reporter/util/pairs.h"

/* The relaxation gives up after this many passes over the bounds. */
#define MAX_ROUNDS 64

/* A happened-before relation: the moment EARLY_NS on the clock EARLY came before the moment LATE_NS
 * on the clock LATE. */
struct ordering {
	uint32_t early, late;
	double early_ns, late_ns;
};

/* The offset of the clock LATE is at least the offset of the clock EARLY plus MIN_NS. */
struct bound {
	uint32_t early, late;
	double min_ns;
};

#define ordering_at(orderings, index) (&g_array_index(orderings, struct ordering, index))
#define bound_at(bounds, index) (&g_array_index(bounds, struct bound, index))

/* What the ranks of one clock saw of one instance of a synchronizing collective: when the last of
 * them entered it, and when the first left. */
struct instance {
	uint64_t id; /* the same on all members */
	uint32_t clock;
	double start_ns, end_ns;
};

static int by_id_and_clock(const void *a, const void *b)
{
	const struct instance *first = a;
	const struct instance *second = b;

	return ORDER(first->id, second->id) ?: ORDER(first->clock, second->clock);
}

static void intersect(void *sum, const void *more)
{
	const struct instance *other = more;
	struct instance *instance = sum;

	instance->start_ns = fmax(instance->start_ns, other->start_ns);
	instance->end_ns = fmin(instance->end_ns, other->end_ns);
}

static void add_ordering(GArray *orderings, uint32_t early, double early_ns, uint32_t late,
			 double late_ns)
{
	if (early != late)
		g_array_append_vals(orderings, &(struct ordering){early, late, early_ns, late_ns},
				    1);
}

static GArray *gather_orderings(const struct aligned_trace *trace)
{
	g_autoptr(GArray) instances = array_new(struct instance);
	GArray *orderings = array_new(struct ordering);
	const struct instance *first = NULL;

	for (size_t i = 0; i < trace->event_count; i++) {
		const struct aligned_event *event = &trace->events[i];
		const struct span *span = event->span;
		const struct span *send = event->partner ? event->partner->span : NULL;
		struct instance instance = {event->record->mark, span->track->clock, span->start_ns,
					    span->end_ns};

		if (event->record->kind == RANK_EVENT_COLLECTIVE)
			g_array_append_val(instances, instance);
		if (send && event_awaits_send(event))
			add_ordering(orderings, send->track->clock, send->start_ns,
				     span->track->clock, span->end_ns);
	}
	sort_and_sum(instances, by_id_and_clock, intersect);
	/* Each clock is compared with the first clock of the instance, and not with all of them. */
	array_for_each(const struct instance, other, instances) {
		if (!first || first->id != other->id)
			first = other;
		add_ordering(orderings, first->clock, first->start_ns, other->clock, other->end_ns);
		add_ordering(orderings, other->clock, other->start_ns, first->clock, first->end_ns);
	}
	return orderings;
}

/* Returns the tightest bounds that COUNT ORDERINGS give for each pair of clocks. The two directions
 * of a pair are at the indexes 2N and 2N + 1, and one that nothing bounds has -INFINITY. */
static GArray *bounds_of(const struct ordering *orderings, unsigned count)
{
	g_autoptr(GHashTable) numbers = pair_table_new();
	GArray *bounds = array_new(struct bound);

	for (unsigned i = 0; i < count; i++) {
		const struct ordering *ordering = &orderings[i];
		uint32_t low = MIN(ordering->early, ordering->late);
		uint32_t high = MAX(ordering->early, ordering->late);
		uint32_t index = pair_table_number(numbers, low, high, bounds->len);
		struct bound *bound;

		if (index == bounds->len)
			g_array_append_vals(
				bounds,
				(struct bound[]){{low, high, -INFINITY}, {high, low, -INFINITY}},
				2);
		bound = bound_at(bounds, index + (ordering->early == high));
		bound->min_ns = fmax(bound->min_ns, ordering->early_ns - ordering->late_ns);
	}
	return bounds;
}

/* Searches breadth first from the clock ROOT, through the pairs that are bounded from both sides,
 * and sets each clock that it reaches to the middle of its bounds. ERRORS_NS says how far each
 * clock may be off, and is NAN for a clock that has not been set. Returns the largest of the new
 * errors. */
static double set_clocks_from(unsigned root, const GArray *bounds, GArray *const *bounds_of_clock,
			      double *offsets_ns, double *errors_ns)
{
	g_autoptr(GArray) queue = g_array_append_val(array_new(unsigned), root);
	double max_error_ns = errors_ns[root] = 0;

	for (unsigned at = 0; at < queue->len; at++) {
		unsigned clock = g_array_index(queue, unsigned, at);

		for (unsigned i = 0; i < bounds_of_clock[clock]->len; i++) {
			unsigned index = g_array_index(bounds_of_clock[clock], unsigned, i);
			const struct bound *bound = bound_at(bounds, index);
			double back_ns = bound_at(bounds, index ^ 1)->min_ns;

			if (!isnan(errors_ns[bound->late]) || !isfinite(bound->min_ns + back_ns))
				continue;
			offsets_ns[bound->late] = offsets_ns[clock] + (bound->min_ns - back_ns) / 2;
			errors_ns[bound->late] =
				errors_ns[clock] + fabs(bound->min_ns + back_ns) / 2;
			max_error_ns = fmax(max_error_ns, errors_ns[bound->late]);
			g_array_append_val(queue, bound->late);
		}
	}
	return max_error_ns;
}

/* Sets the offsets to the middles of their bounds. Returns how far a clock may be off, or NAN if
 * some clock cannot be reached from clock 0 through bounds from both sides. */
static double take_midpoints(const GArray *bounds, unsigned clock_count, double *offsets_ns)
{
	g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	double *errors_ns = g_new(double, clock_count);
	double error_ns = 0;

	for (unsigned i = 0; i < clock_count; i++) {
		g_ptr_array_add(lists, array_new(unsigned));
		errors_ns[i] = NAN;
	}
	for (unsigned i = 0; i < bounds->len; i++)
		g_array_append_val(lists->pdata[bound_at(bounds, i)->early], i);
	for (unsigned root = 0; root < clock_count; root++)
		if (isnan(errors_ns[root]))
			error_ns = set_clocks_from(root, bounds, (GArray **)lists->pdata,
						   offsets_ns, errors_ns) +
				   (root ? NAN : 0);
	g_free(errors_ns);
	return error_ns;
}

/* Puts clocks forward until all bounds hold to half a nanosecond (Bellman-Ford). Returns false if
 * they do not come to rest, as when the bounds contradict each other. */
static bool relax_bounds(const GArray *bounds, double *offsets_ns)
{
	bool has_moved = true;

	for (int round = 0; round < MAX_ROUNDS && has_moved; round++) {
		has_moved = false;
		array_for_each(const struct bound, bound, bounds) {
			double min_ns = offsets_ns[bound->early] + bound->min_ns;

			if (offsets_ns[bound->late] < min_ns - 0.5) {
				offsets_ns[bound->late] = min_ns;
				has_moved = true;
			}
		}
	}
	return !has_moved;
}

struct solution {
	double *offsets_ns; /* what to add to each clock; the caller of solve() frees it */
	double error_ns;
	bool is_consistent; /* all bounds hold; otherwise the offsets are just the middles */
};

static struct solution solve(const struct ordering *orderings, unsigned count,
			     const double *guess_ns, unsigned clock_count)
{
	g_autoptr(GArray) bounds = bounds_of(orderings, count);
	size_t size_bytes = clock_count * sizeof(double);
	struct solution solution = {memcpy(g_malloc(size_bytes), guess_ns, size_bytes), 0, false};
	double *moved_ns = g_malloc(size_bytes);

	solution.error_ns = take_midpoints(bounds, clock_count, solution.offsets_ns);
	solution.is_consistent =
		relax_bounds(bounds, memcpy(moved_ns, solution.offsets_ns, size_bytes));
	if (solution.is_consistent)
		memcpy(solution.offsets_ns, moved_ns, size_bytes);
	g_free(moved_ns);
	return solution;
}

static double ordering_ns(const struct ordering *ordering, const double *offsets_ns)
{
	return ordering->late_ns + offsets_ns[ordering->late];
}

static int by_time(const void *a, const void *b, void *offsets_ns)
{
	return ORDER(ordering_ns(a, offsets_ns), ordering_ns(b, offsets_ns));
}

/* Clocks that no constant offsets can satisfy run at different speeds. Their drift is interpolated
 * linearly between the offsets that suit the first half of the orderings and those that suit the
 * second. A drift of 1% or more is not believed. The spans already have OFFSETS_NS added. */
static void correct_drift(struct aligned_trace *trace, GArray *orderings, const double *offsets_ns)
{
	unsigned half = orderings->len / 2;
	struct solution early, late;
	double early_ns, interval_ns;

	g_array_sort_with_data(orderings, by_time, (void *)offsets_ns);
	early = solve(ordering_at(orderings, 0), half, offsets_ns, trace->clock_count);
	late = solve(ordering_at(orderings, half), orderings->len - half, offsets_ns,
		     trace->clock_count);
	early_ns = ordering_ns(ordering_at(orderings, half / 2), offsets_ns);
	interval_ns = ordering_ns(ordering_at(orderings, half + half / 2), offsets_ns) - early_ns;
	for (size_t i = 0; i < trace->span_count; i++) {
		struct span *span = &trace->spans[i];
		unsigned clock = span->track->clock;
		double drift_ns = late.offsets_ns[clock] - early.offsets_ns[clock];
		double rate = fabs(drift_ns) < interval_ns / 100 ? drift_ns / interval_ns : 0;
		double offset_ns = rate != 0 ? early.offsets_ns[clock] - offsets_ns[clock] : 0;

		span->start_ns += offset_ns + rate * (span->start_ns - early_ns);
		span->end_ns += offset_ns + rate * (span->end_ns - early_ns);
	}
	trace->clock_error_ns = early.error_ns + late.error_ns;
	g_free(early.offsets_ns);
	g_free(late.offsets_ns);
}

void clocks_align(struct aligned_trace *trace, const double *offsets_ns)
{
	g_autoptr(GArray) orderings = gather_orderings(trace);
	struct solution whole = solve((struct ordering *)orderings->data, orderings->len,
				      offsets_ns, trace->clock_count);

	for (size_t i = 0; i < trace->span_count; i++) {
		trace->spans[i].start_ns += whole.offsets_ns[trace->spans[i].track->clock];
		trace->spans[i].end_ns += whole.offsets_ns[trace->spans[i].track->clock];
	}
	trace->clock_error_ns = whole.error_ns;
	if (!whole.is_consistent)
		correct_drift(trace, orderings, whole.offsets_ns);
	g_free(whole.offsets_ns);
}
