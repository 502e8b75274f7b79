#include "reporter/model/regions.h"

#include <math.h>

#include "reporter/model/fields.h"

static void region_free(void *region)
{
	if (region)
		g_array_unref(((struct region *)region)->functions);
	g_free(region);
}

GPtrArray *regions_new(void)
{
	return g_ptr_array_new_with_free_func(region_free);
}

static int compare_functions(const void *a, const void *b)
{
	return strcmp(((const struct region_function *)a)->name,
		      ((const struct region_function *)b)->name);
}

static void add_function(void *sum, const void *more)
{
	fields_merge(&region_function_record, sum, more, false);
}

static int compare_regions(const void *a, const void *b)
{
	return strcmp((*(struct region *const *)a)->name, (*(struct region *const *)b)->name);
}

bool regions_merge(GPtrArray **sum, GPtrArray **more)
{
	g_autoptr(GPtrArray) all = g_steal_pointer(more);
	struct region *last = NULL;

	if (!all)
		return true;
	for (unsigned i = 0; *sum && i < (*sum)->len; i++)
		g_ptr_array_add(all, g_steal_pointer(&(*sum)->pdata[i]));
	g_clear_pointer(sum, g_ptr_array_unref);
	g_ptr_array_sort(all, compare_regions);
	*sum = regions_new();
	for (unsigned i = 0; i < all->len; i++) {
		const struct region *region = all->pdata[i];

		if (last && last->name == region->name) {
			fields_merge(&region_record, last, region, false);
			g_array_append_vals(last->functions, region->functions->data,
					    region->functions->len);
		} else if ((*sum)->len == MAX_REGIONS) {
			return false;
		} else {
			last = g_steal_pointer(&all->pdata[i]);
			g_ptr_array_add(*sum, last);
		}
		sort_and_sum(last->functions, compare_functions, add_function);
	}
	return true;
}

static int by_descending_time(const void *a, const void *b)
{
	return ORDER(((const struct region *)b)->seconds, ((const struct region *)a)->seconds);
}

static int by_descending_call_time(const void *a, const void *b)
{
	return ORDER(((const struct region_function *)b)->seconds,
		     ((const struct region_function *)a)->seconds);
}

GArray *region_functions_by_time(const struct region *region)
{
	GArray *functions = array_copy(region->functions);

	g_array_sort(functions, by_descending_call_time);
	return functions;
}

GArray *regions_by_time(const GPtrArray *regions)
{
	GArray *copies = array_new(struct region);

	pointers_for_each(const struct region, region, regions)
		g_array_append_vals(copies, region, 1);
	g_array_sort(copies, by_descending_time);
	return copies;
}

double region_balance(const struct region *region)
{
	return region->ranks > 1 && region->max_work_s > 0
		       ? (region->seconds - region->mpi_s) / region->ranks / region->max_work_s
		       : NAN;
}
