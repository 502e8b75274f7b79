#include "reporter/model/call_site.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reporter/model/callers.h"
#include "reporter/util/format.h"

enum {
	MIN_CALLER_WIDTH = 16
};

unsigned stack_length_to_main(const GArray *stack)
{
	for (unsigned i = 0; stack && i < stack->len; i++)
		if (g_strcmp0(stack_frame(stack, i)->caller, "main") == 0)
			return i + 1;
	return stack ? stack->len : 0;
}

static struct spread spread_of_rank(const struct per_rank_stats *of_rank)
{
	const struct call_stats *stats = &of_rank->stats;

	return (struct spread){1, extremes_of(stats->seconds, of_rank->rank),
			       stats->seconds * stats->seconds,
			       extremes_of((double)stats->bytes, of_rank->rank),
			       extremes_of(of_rank->work_before_s, of_rank->rank)};
}

struct call_site *site_of_rank(const char *name, struct location location, struct call_stats stats,
			       uint32_t rank)
{
	struct per_rank_stats of_rank = {.rank = rank, .stats = stats, .work_before_s = NAN};
	struct call_site *site = g_new(struct call_site, 1);

	*site = (struct call_site){.name = name,
				   .location = location,
				   .stats = stats,
				   .work_before_s = NAN,
				   .spread = spread_of_rank(&of_rank),
				   .per_rank = array_new(struct per_rank_stats)};
	g_array_append_val(site->per_rank, of_rank);
	return site;
}

void site_set_work_before(struct call_site *site, double work_s)
{
	site->work_before_s = site_per_rank(site, 0)->work_before_s = work_s;
	site->spread = spread_of_rank(site_per_rank(site, 0));
}

unsigned length_class_of(double seconds)
{
	double limit_s = RANK_LONG_CALL_NS / 1e9;
	unsigned class = 0;

	for (; class + 1 < LENGTH_CLASSES && seconds >= limit_s; ++class)
		limit_s *= RANK_LONG_CLASS_FACTOR;
	return class;
}

struct site_waiting *site_waiting_of(struct call_site *site)
{
	if (!site->waiting)
		site->waiting = g_new0(struct site_waiting, 1);
	return site->waiting;
}

struct call_site *site_copy(const struct call_site *site)
{
	struct call_site *copy = g_new(struct call_site, 1);

	*copy = *site;
	copy->sketch = (struct sketch){0};
	copy->ids = copy->callers = NULL;
	copy->waiting = NULL;
	copy->per_rank = site->per_rank ? array_copy(site->per_rank) : NULL;
	copy->stack = site->stack ? array_copy(site->stack) : NULL;
	return copy;
}

void site_free(struct call_site *site)
{
	if (!site)
		return;
	g_clear_pointer(&site->per_rank, g_array_unref);
	g_clear_pointer(&site->stack, g_array_unref);
	g_clear_pointer(&site->ids, g_array_unref);
	g_clear_pointer(&site->callers, g_array_unref);
	sketch_clear(&site->sketch);
	g_free(site->waiting);
	g_free(site);
}

char *location_address_key(const struct location *location)
{
	const char *id = location->module_id ? location->module_id : "";
	/* A build id identifies the file wherever it was copied to, as by sbcast, so the path is
	 * left out then. */
	bool is_build_id = id[0] && !g_str_has_prefix(id, RANK_MODULE_ID_OF_FILE);

	return g_strdup_printf("%" PRIx64 " %s %s", location->offset, id,
			       location->module && !is_build_id ? location->module : "");
}

static void append_location_key(GString *key, const struct location *location)
{
	g_autofree char *address = location->file ? NULL : location_address_key(location);

	if (location->file)
		g_string_append_printf(key, " line %u %s", location->line, location->file);
	else
		g_string_append_printf(key, " at %s", address);
}

char *site_key(const struct call_site *site)
{
	GString *key = g_string_new(site->name);

	append_location_key(key, &site->location);
	for (unsigned i = 1; site->stack && i < site->stack->len; i++)
		append_location_key(key, stack_frame(site->stack, i));
	return g_string_free(key, false);
}

void extremes_add(struct extremes *sum, struct extremes more)
{
	if (more.min < sum->min || (more.min == sum->min && more.min_rank < sum->min_rank)) {
		sum->min = more.min;
		sum->min_rank = more.min_rank;
	}
	if (more.max > sum->max || (more.max == sum->max && more.max_rank < sum->max_rank)) {
		sum->max = more.max;
		sum->max_rank = more.max_rank;
	}
}

static void spread_add(struct spread *sum, const struct spread *more)
{
	extremes_add(&sum->seconds, more->seconds);
	extremes_add(&sum->bytes, more->bytes);
	extremes_add(&sum->work_before, more->work_before);
	if (isnan(more->work_before.max))
		sum->work_before.max = NAN;
	sum->squares += more->squares;
	sum->ranks = sum->ranks && more->ranks ? sum->ranks + more->ranks : 0;
}

/* A joined call site keeps one of its addresses. Any will do, but the choice must not depend on the
 * order of merging, so the lowest is taken. */
static bool location_precedes(const struct location *a, const struct location *b)
{
	return a->offset != b->offset ? a->offset < b->offset : g_strcmp0(a->module, b->module) < 0;
}

static bool stack_precedes(const GArray *a, const GArray *b)
{
	for (unsigned i = 0; a && b && i < MIN(a->len, b->len); i++) {
		if (location_precedes(stack_frame(b, i), stack_frame(a, i)))
			return false;
		if (location_precedes(stack_frame(a, i), stack_frame(b, i)))
			return true;
	}
	return a && !b;
}

static void ignore_duplicate(void *sum, const void *more)
{
}

static void add_ids(struct call_site *sum, const GArray *ids)
{
	if (!sum->ids)
		sum->ids = array_new(uint32_t);
	sort_and_sum(g_array_append_vals(sum->ids, ids->data, ids->len), compare_leading_ranks,
		     ignore_duplicate);
}

static void add_waiting(struct site_waiting *sum, const struct site_waiting *more)
{
	if (more->late_rank_s > sum->late_rank_s)
		sum->late_rank = more->late_rank;
	fields_merge(&site_waiting_record, sum, more, false);
}

static void add_what_explains_waiting(struct call_site *sum, const struct call_site *more)
{
	if (more->spread.work_before.max > sum->spread.work_before.max) {
		sum->previous = more->previous;
		sum->previous_id = more->previous_id;
	}
	for (unsigned class = 0; class < LENGTH_CLASSES; ++class)
		sum->length_class_s[class] += more->length_class_s[class];
	if (more->ids)
		add_ids(sum, more->ids);
	if (more->waiting)
		add_waiting(site_waiting_of(sum), more->waiting);
	callers_merge(sum, more);
}

static void add_all_but_spread(struct call_site *sum, const struct call_site *more)
{
	if (location_precedes(&more->location, &sum->location))
		sum->location = more->location;
	if (stack_precedes(more->stack, sum->stack)) {
		g_clear_pointer(&sum->stack, g_array_unref);
		sum->stack = g_array_ref(more->stack);
	}
	add_what_explains_waiting(sum, more);
	fields_merge(&call_site_record, sum, more, false);
	sizes_add(&sum->sizes, &more->sizes);
	sketch_add(&sum->sketch, &more->sketch);
	if (sum->per_rank && more->per_rank)
		g_array_append_vals(sum->per_rank, more->per_rank->data, more->per_rank->len);
	else
		g_clear_pointer(&sum->per_rank, g_array_unref);
}

void site_add_ranks(struct call_site *sum, const struct call_site *more)
{
	add_all_but_spread(sum, more);
	spread_add(&sum->spread, &more->spread);
}

int compare_leading_ranks(const void *a, const void *b)
{
	return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

void site_sort_per_rank(struct call_site *site)
{
	if (site->per_rank)
		g_array_sort(site->per_rank, compare_leading_ranks);
}

const struct per_rank_stats *site_find_rank(const struct call_site *site, uint32_t rank)
{
	if (!site->per_rank || site->per_rank->len == 0)
		return NULL;
	return bsearch(&rank, site->per_rank->data, site->per_rank->len,
		       sizeof(struct per_rank_stats), compare_leading_ranks);
}

static void add_rank_stats(void *sum, const void *more)
{
	const struct per_rank_stats *other = more;
	struct per_rank_stats *of_rank = sum;

	call_stats_add(&of_rank->stats, &other->stats);
	of_rank->work_before_s += other->work_before_s;
	of_rank->lacks_extremes |= other->lacks_extremes;
}

void site_compute_spread(struct call_site *site)
{
	sort_and_sum(site->per_rank, compare_leading_ranks, add_rank_stats);
	for (unsigned i = 0; i < site->per_rank->len; i++) {
		struct spread one = spread_of_rank(site_per_rank(site, i));

		if (i == 0)
			site->spread = one;
		else
			spread_add(&site->spread, &one);
	}
}

void site_add_calls(struct call_site *sum, const struct call_site *more)
{
	add_all_but_spread(sum, more);
	/* A rank's total may now be the sum of two, so the old extremes no longer hold. */
	sum->spread = (struct spread){.work_before.max = NAN};
	if (sum->per_rank)
		site_compute_spread(sum);
}

char *format_location(const struct location *location, long width)
{
	g_autofree char *file = NULL;
	g_autofree char *spot = NULL;
	g_autofree char *caller = NULL;

	if (!location->module)
		return g_strdup("(other places)");
	file = format_printable(basename(location->file ? location->file : location->module));
	spot = location->file ? g_strdup_printf("%s:%u", file, location->line)
			      : g_strdup_printf("%s+0x%" PRIx64, file, location->offset);
	if (!location->caller)
		return g_steal_pointer(&spot);
	if (location->file) {
		caller = format_caller(location->caller,
				       MAX(width - (long)strlen(spot) - 4, MIN_CALLER_WIDTH));
		return g_strdup_printf("%s in %s", spot, caller);
	}
	/* The offset tells apart two calls in one function. */
	caller = format_caller(location->caller, MAX(width - 12, MIN_CALLER_WIDTH));
	return g_strdup_printf("%s at 0x%" PRIx64, caller, location->offset);
}
