#include "reporter/model/hot_spots.h"

const char *hot_spots_plain_name(const char *symbol)
{
	const char *end = symbol ? strstr(symbol, " [clone .") : NULL;
	g_autofree char *plain = NULL;

	if (symbol && !end && !strchr(symbol, '('))
		end = strpbrk(symbol, ".@");
	if (!end || end == symbol)
		return symbol;
	plain = g_strndup(symbol, (size_t)(end - symbol));
	return g_intern_string(plain);
}

static bool is_of_system_header(const struct location *location)
{
	return location->file &&
	       (g_str_has_prefix(location->file, "/usr/include/") ||
		strstr(location->file, "/include/c++/") || strstr(location->file, "/lib/gcc/"));
}

/* Returns the innermost location of FRAME that is not in a system header. An inlined
 * std::vector::operator[] tells the user less than the function that uses it. */
static struct location user_location(const struct frame *frame)
{
	const struct location *location =
		frame->locations ? stack_frame(frame->locations, 0) : NULL;

	if (!location)
		return (struct location){
			.caller = g_strcmp0(frame->name, FRAME_PROFILER) == 0 ? frame->name : NULL};
	while (location < stack_frame(frame->locations, frame->locations->len - 1) &&
	       is_of_system_header(location))
		location++;
	return (struct location){.module = location->module,
				 .caller = hot_spots_plain_name(location->caller),
				 .file = location->file,
				 .line = location->line};
}

static int compare_texts(const char *a, const char *b)
{
	return a == b ? 0 : g_strcmp0(a, b);
}

static int by_location(const void *a, const void *b)
{
	const struct hot_spot *first = a;
	const struct hot_spot *second = b;

	return compare_texts(first->inside, second->inside)		?:
	       compare_texts(first->location.module, second->location.module) ?:
	       compare_texts(first->location.caller, second->location.caller) ?:
	       compare_texts(first->location.file, second->location.file)	?:
									  ORDER(first->location.line, second->location.line);
}

int hot_spots_by_descending_time(const void *a, const void *b)
{
	return ORDER(((const struct hot_spot *)b)->seconds, ((const struct hot_spot *)a)->seconds);
}

static void add_of_same_rank(void *sum, const void *more)
{
	struct hot_spot *spot = sum;

	spot->seconds += ((const struct hot_spot *)more)->seconds;
	spot->of_rank.min = spot->of_rank.max = spot->seconds;
}

static void add_of_other_ranks(void *sum, const void *more)
{
	fields_merge(&hot_spot_record, sum, more, false);
	extremes_add(&((struct hot_spot *)sum)->of_rank, ((const struct hot_spot *)more)->of_rank);
}

static void join_and_sort(GArray *spots)
{
	sort_and_sum(spots, by_location, add_of_other_ranks);
	g_array_sort(spots, hot_spots_by_descending_time);
}

void hot_spots_add(GArray *sum, const GArray *more)
{
	join_and_sort(g_array_append_vals(sum, more->data, more->len));
}

static void find_in_leaves(GArray *spots, const struct stacks *stacks, const struct frames *frames,
			   const GArray *locations, bool is_by_line)
{
	g_autoptr(GArray) of_rank = hot_spots_new();

	g_array_set_size(spots, 0);
	for (unsigned i = 0; i < stacks->leaves->len; i++) {
		const struct leaf *leaf = stacks_leaf(stacks, i);
		struct hot_spot spot = {
			leaf->inside == NO_FRAME ? NULL : frames_at(frames, leaf->inside)->name,
			g_array_index(locations, struct location, leaf->frame), leaf->seconds, 1,
			extremes_of(leaf->seconds, leaf->rank)};

		if (!is_by_line)
			spot.location = (struct location){spot.location.module,
							  .caller = spot.location.caller};
		if (!is_by_line || spot.location.file)
			g_array_append_val(of_rank, spot);
		if (i + 1 < stacks->leaves->len && leaf[1].rank == leaf->rank)
			continue;
		sort_and_sum(of_rank, by_location, add_of_same_rank);
		g_array_append_vals(spots, of_rank->data, of_rank->len);
		g_array_set_size(of_rank, 0);
	}
	join_and_sort(spots);
}

void hot_spots_find(struct stacks *stacks, const struct frames *frames)
{
	g_autoptr(GArray) locations = array_new(struct location);

	if (!stacks->leaves)
		return;
	g_array_set_size(locations, frames_count(frames));
	for (uint32_t i = 0; i < frames_count(frames); i++)
		g_array_index(locations, struct location, i) = user_location(frames_at(frames, i));
	find_in_leaves(stacks->functions, stacks, frames, locations, false);
	find_in_leaves(stacks->lines, stacks, frames, locations, true);
}
