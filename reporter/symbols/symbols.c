#include "reporter/symbols/symbols.h"

#include "reporter/symbols/elf_file.h"

struct symbols {
	char *const *extra_paths;
	GHashTable *file_by_path; /* NULL for a file that cannot be used */
	/* Both caches map an address and its callee to the best frames that are known for it. They
	 * are apart because a single location from an earlier profile lacks the inlined frames,
	 * which a call stack needs. */
	GHashTable *location_by_address;
	GHashTable *frames_by_address;
};

static GHashTable *new_table_of_stacks(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
				     (GDestroyNotify)g_array_unref);
}

struct symbols *symbols_new(char *const extra_paths[])
{
	struct symbols *symbols = g_new(struct symbols, 1);

	symbols->extra_paths = extra_paths;
	symbols->file_by_path = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
						      (GDestroyNotify)elf_file_close);
	symbols->location_by_address = new_table_of_stacks();
	symbols->frames_by_address = new_table_of_stacks();
	return symbols;
}

void symbols_free(struct symbols *symbols)
{
	g_hash_table_unref(symbols->file_by_path);
	g_hash_table_unref(symbols->location_by_address);
	g_hash_table_unref(symbols->frames_by_address);
	g_free(symbols);
}

static GArray *resolve_from_file(struct symbols *symbols, const char *path,
				 const struct location *location, const char *callee)
{
	struct elf_file *file;

	if (!g_hash_table_contains(symbols->file_by_path, path))
		g_hash_table_insert(symbols->file_by_path, (void *)path, elf_file_open(path));
	file = g_hash_table_lookup(symbols->file_by_path, path);
	if (!file || g_strcmp0(elf_file_id(file), location->module_id) != 0)
		return NULL;
	return elf_file_resolve(file, *location, callee);
}

/* Returns NULL if no file is the build in which LOCATION was recorded. */
static GArray *resolve_from_files(struct symbols *symbols, const struct location *location,
				  const char *callee)
{
	GArray *frames = NULL;

	for (char *const *path = symbols->extra_paths; path && *path && !frames; path++)
		frames = resolve_from_file(symbols, *path, location, callee);
	return frames ? frames : resolve_from_file(symbols, location->module, location, callee);
}

static int detail_level(const struct location *location)
{
	return (location->file ? 2 : 0) + (location->caller ? 1 : 0);
}

/* FRAMES are COUNT locations that share one address. Returns the most detailed frames for that
 * address, whether they come from a file, from an earlier profile, or from FRAMES. TABLE caches and
 * owns the result. */
static const GArray *best_frames(struct symbols *symbols, GHashTable *table,
				 const struct location *frames, unsigned count, const char *callee)
{
	g_autofree char *address = location_address_key(frames);
	g_autofree char *key = g_strjoin(" ", address, callee, NULL);
	GArray *best = g_hash_table_lookup(table, key);

	if (!best) {
		if (!frames->file && frames->module)
			best = resolve_from_files(symbols, frames, callee);
		if (!best)
			best = g_array_append_vals(stack_new(), frames, count);
		g_hash_table_insert(table, g_steal_pointer(&key), best);
	}
	if (detail_level(frames) > detail_level(stack_frame(best, 0)))
		g_array_append_vals(g_array_set_size(best, 0), frames, count);
	return best;
}

/* LOCATION keeps its own path to the module, because FROM may have come from a copy elsewhere. */
static struct location with_names_of(struct location location, const struct location *from)
{
	location.caller = from->caller;
	location.file = from->file;
	location.line = from->line;
	return location;
}

static void resolve_location(struct location *location, const char *callee, void *data)
{
	struct symbols *symbols = data;
	const GArray *best =
		best_frames(symbols, symbols->location_by_address, location, 1, callee);

	*location = with_names_of(*location, stack_frame(best, 0));
}

/* Replaces each group of frames that share an address with the best frames for that address. */
static void resolve_stack(GArray *stack, const char *callee, void *data)
{
	struct symbols *symbols = data;
	g_autoptr(GArray) old = array_copy(stack);

	g_array_set_size(stack, 0);
	for (unsigned first = 0, last = 0; first < old->len; first = ++last) {
		const GArray *best;

		while (last + 1 < old->len && stack_frame(old, last)->is_inlined)
			last++;
		best = best_frames(symbols, symbols->frames_by_address, stack_frame(old, first),
				   last - first + 1, first == 0 ? callee : NULL);
		for (unsigned i = 0; i < best->len; i++) {
			struct location frame =
				with_names_of(*stack_frame(old, first), stack_frame(best, i));

			frame.is_inlined = i + 1 < best->len;
			g_array_append_val(stack, frame);
		}
	}
}

void symbols_resolve(struct symbols *symbols, struct profile *profile)
{
	profile_for_each_location(profile, resolve_location, resolve_stack, symbols);
}

static void collect_module_id(struct location *location, const char *callee, void *ids)
{
	if (location->module_id)
		g_hash_table_add(ids, (void *)location->module_id);
}

static void collect_module_ids(GArray *stack, const char *callee, void *ids)
{
	for (unsigned i = 0; i < stack->len; i++)
		collect_module_id(stack_frame(stack, i), NULL, ids);
}

bool symbols_file_matches(const char *path, struct profile *profile)
{
	g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
	struct elf_file *file = elf_file_open(path);
	bool matches;

	profile_for_each_location(profile, collect_module_id, collect_module_ids, ids);
	matches = file && g_hash_table_contains(ids, elf_file_id(file));
	elf_file_close(file);
	return matches;
}
