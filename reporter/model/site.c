#include "reporter/model/site.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "reporter/model/arrays.h"

unsigned stack_length_to_main(const GArray *stack)
{
	for (unsigned i = 0; stack && i < stack->len; i++)
		if (g_strcmp0(stack_frame(stack, i)->caller, "main") == 0)
			return i + 1;
	return stack ? stack->len : 0;
}

static struct spread spread_of_cell(const struct cell *cell)
{
	const struct tally *tally = &cell->tally;

	return (struct spread){1, extremes_of(tally->seconds, cell->rank),
			       tally->seconds * tally->seconds,
			       extremes_of((double)tally->bytes, cell->rank)};
}

struct site *site_of_rank(const char *name, struct place place, struct tally tally, uint32_t rank)
{
	struct cell cell = {.rank = rank, .tally = tally};
	struct site *site = g_new(struct site, 1);

	*site = (struct site){.name = name,
			      .place = place,
			      .tally = tally,
			      .spread = spread_of_cell(&cell),
			      .cells = g_array_new(false, false, sizeof(cell))};
	g_array_append_val(site->cells, cell);
	return site;
}

struct site *site_copy(const struct site *site)
{
	struct site *copy = g_new(struct site, 1);

	*copy = *site;
	copy->sketch = (struct sketch){0};
	copy->cells = site->cells ? array_copy(site->cells) : NULL;
	copy->stack = site->stack ? array_copy(site->stack) : NULL;
	return copy;
}

void site_free(struct site *site)
{
	if (!site)
		return;
	g_clear_pointer(&site->cells, g_array_unref);
	g_clear_pointer(&site->stack, g_array_unref);
	sketch_clear(&site->sketch);
	g_free(site);
}

char *place_address_key(const struct place *place)
{
	const char *id = place->module_id ? place->module_id : "";
	/* A build id holds wherever the file was copied to, as by sbcast. */
	bool is_build_id = id[0] && !g_str_has_prefix(id, RANK_MODULE_ID_OF_FILE);

	return g_strdup_printf("%" PRIx64 " %s %s", place->offset, id,
			       place->module && !is_build_id ? place->module : "");
}

static void append_place_key(GString *key, const struct place *place)
{
	g_autofree char *address = place->file ? NULL : place_address_key(place);

	if (place->file)
		g_string_append_printf(key, " line %u %s", place->line, place->file);
	else
		g_string_append_printf(key, " at %s", address);
}

char *site_key(const struct site *site)
{
	GString *key = g_string_new(site->name);

	append_place_key(key, &site->place);
	for (unsigned i = 1; site->stack && i < site->stack->len; i++)
		append_place_key(key, stack_frame(site->stack, i));
	return g_string_free(key, false);
}

/* Ties go to the lower rank, so that the order of merging does not matter. */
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
	sum->squares += more->squares;
	sum->ranks = sum->ranks && more->ranks ? sum->ranks + more->ranks : 0;
}

/* Which of a line's addresses stands for it is arbitrary, but must not depend on the order. */
static bool place_precedes(const struct place *a, const struct place *b)
{
	return a->offset != b->offset ? a->offset < b->offset : g_strcmp0(a->module, b->module) < 0;
}

static bool stack_precedes(const GArray *a, const GArray *b)
{
	for (unsigned i = 0; a && b && i < MIN(a->len, b->len); i++) {
		if (place_precedes(stack_frame(b, i), stack_frame(a, i)))
			return false;
		if (place_precedes(stack_frame(a, i), stack_frame(b, i)))
			return true;
	}
	return a && !b;
}

static void add_all_but_spread(struct site *sum, const struct site *more)
{
	if (place_precedes(&more->place, &sum->place))
		sum->place = more->place;
	if (stack_precedes(more->stack, sum->stack)) {
		g_clear_pointer(&sum->stack, g_array_unref);
		sum->stack = g_array_ref(more->stack);
	}
	tally_add(&sum->tally, &more->tally);
	sum->other_threads_s += more->other_threads_s;
	sizes_add(&sum->sizes, &more->sizes);
	sketch_add(&sum->sketch, &more->sketch);
	if (sum->cells && more->cells)
		g_array_append_vals(sum->cells, more->cells->data, more->cells->len);
	else
		g_clear_pointer(&sum->cells, g_array_unref);
}

void site_add_ranks(struct site *sum, const struct site *more)
{
	add_all_but_spread(sum, more);
	spread_add(&sum->spread, &more->spread);
}

int compare_leading_ranks(const void *a, const void *b)
{
	uint32_t first = *(const uint32_t *)a;
	uint32_t second = *(const uint32_t *)b;

	return (first > second) - (first < second);
}

void site_sort_cells(struct site *site)
{
	if (site->cells)
		g_array_sort(site->cells, compare_leading_ranks);
}

const struct cell *site_find_cell(const struct site *site, uint32_t rank)
{
	if (!site->cells || site->cells->len == 0)
		return NULL;
	return bsearch(&rank, site->cells->data, site->cells->len, sizeof(struct cell),
		       compare_leading_ranks);
}

static void add_cell(void *sum, const void *more)
{
	const struct cell *other = more;
	struct cell *cell = sum;

	tally_add(&cell->tally, &other->tally);
	cell->lacks_extremes |= other->lacks_extremes;
}

void site_spread_from_cells(struct site *site)
{
	sort_and_join(site->cells, compare_leading_ranks, add_cell);
	for (unsigned i = 0; i < site->cells->len; i++) {
		struct spread one = spread_of_cell(site_cell(site, i));

		if (i == 0)
			site->spread = one;
		else
			spread_add(&site->spread, &one);
	}
}

void site_add_calls(struct site *sum, const struct site *more)
{
	add_all_but_spread(sum, more);
	/* A rank's time is now a sum of two, and only the cells can tell whose is the least. */
	sum->spread = (struct spread){0};
	if (sum->cells)
		site_spread_from_cells(sum);
}
