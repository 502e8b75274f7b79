#include "reporter/model/callers.h"

enum {
	MAX_MERGED_CALLERS = 64,
	MAX_CALLERS = 16,
	/* Fewer samples tell the callers' shares only if they cover most of the call site's time.
	 */
	MIN_SAMPLES = 8,
};

static void clear_caller(void *data)
{
	g_clear_pointer(&((struct caller *)data)->stack, g_array_unref);
}

void callers_add(struct call_site *site, GArray *stack, double sampled_s)
{
	if (!site->callers) {
		site->callers = array_new(struct caller);
		g_array_set_clear_func(site->callers, clear_caller);
	}
	g_array_append_vals(site->callers, &(struct caller){stack, sampled_s}, 1);
}

static int compare_texts(const char *a, const char *b)
{
	return a == b ? 0 : g_strcmp0(a, b);
}

static int compare_frames(const struct location *a, const struct location *b)
{
	int order = compare_texts(a->caller, b->caller) ?: compare_texts(a->file, b->file) ?: ORDER(a->line, b->line);

	if (order || a->caller)
		return order;
	return compare_texts(a->module_id, b->module_id) ?: ORDER(a->offset, b->offset);
}

static int by_stack(const void *a, const void *b)
{
	const GArray *first = ((const struct caller *)a)->stack;
	const GArray *second = ((const struct caller *)b)->stack;
	int order = ORDER(first->len, second->len);

	for (unsigned i = 0; !order && i < first->len; i++)
		order = compare_frames(stack_frame(first, i), stack_frame(second, i));
	return order;
}

static void add_caller(void *sum, const void *more)
{
	((struct caller *)sum)->sampled_s += ((const struct caller *)more)->sampled_s;
	g_array_unref(((const struct caller *)more)->stack);
}

static int by_descending_time(const void *a, const void *b)
{
	return ORDER(((const struct caller *)b)->sampled_s, ((const struct caller *)a)->sampled_s);
}

static void tidy(struct call_site *site, unsigned max_count)
{
	if (!site->callers)
		return;
	g_array_set_clear_func(site->callers, NULL);
	sort_and_sum(site->callers, by_stack, add_caller);
	g_array_set_clear_func(site->callers, clear_caller);
	g_array_sort(site->callers, by_descending_time);
	g_array_set_size(site->callers, MIN(site->callers->len, max_count));
	if (site->callers->len == 0)
		g_clear_pointer(&site->callers, g_array_unref);
}

void callers_merge(struct call_site *sum, const struct call_site *more)
{
	if (!more->callers)
		return;
	array_for_each(const struct caller, caller, more->callers)
		callers_add(sum, g_array_ref(caller->stack), caller->sampled_s);
	tidy(sum, MAX_MERGED_CALLERS);
}

void callers_finish(struct call_site *site)
{
	bool is_enough = site->sample_count >= MIN_SAMPLES ||
			 site->sampled_s >= site_main_thread_s(site) / 2;

	tidy(site, is_enough ? MAX_CALLERS : 0);
}
