#include "reporter/symbols/symbols.h"

#include <string.h>

#include "reporter/symbols/elf_file.h"

struct symbols {
	char *const *extra_paths;
	GHashTable *file_by_path;     /* NULL for a file that cannot be used */
	GHashTable *place_by_address; /* the best that is known */
};

struct symbols *symbols_new(char *const extra_paths[])
{
	struct symbols *symbols = g_new(struct symbols, 1);

	symbols->extra_paths = extra_paths;
	symbols->file_by_path = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
						      (GDestroyNotify)elf_file_close);
	symbols->place_by_address = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	return symbols;
}

void symbols_free(struct symbols *symbols)
{
	g_hash_table_unref(symbols->file_by_path);
	g_hash_table_unref(symbols->place_by_address);
	g_free(symbols);
}

static bool resolve_in(struct symbols *symbols, const char *path, struct place *place)
{
	struct elf_file *file;

	if (!g_hash_table_contains(symbols->file_by_path, path))
		g_hash_table_insert(symbols->file_by_path, (void *)path, elf_file_open(path));
	file = g_hash_table_lookup(symbols->file_by_path, path);
	if (!file || g_strcmp0(elf_file_id(file), place->module_id) != 0)
		return false;
	elf_file_resolve(file, place);
	return true;
}

static void resolve_from_files(struct symbols *symbols, struct place *place)
{
	for (char *const *path = symbols->extra_paths; path && *path; path++)
		if (resolve_in(symbols, *path, place))
			return;
	resolve_in(symbols, place->module, place);
}

static int detail(const struct place *place)
{
	return (place->file ? 2 : 0) + (place->caller ? 1 : 0);
}

static void take_names(struct place *place, const struct place *from)
{
	place->caller = from->caller;
	place->file = from->file;
	place->line = from->line;
}

static void resolve_place(struct place *place, void *data)
{
	struct symbols *symbols = data;
	g_autofree char *key = place_address_key(place);
	struct place *known = g_hash_table_lookup(symbols->place_by_address, key);

	if (!place->module)
		return;
	if (!known) {
		known = g_new(struct place, 1);
		*known = *place;
		if (!known->file)
			resolve_from_files(symbols, known);
		g_hash_table_insert(symbols->place_by_address, g_steal_pointer(&key), known);
	}
	if (detail(place) > detail(known))
		take_names(known, place);
	else
		take_names(place, known);
}

void symbols_resolve(struct symbols *symbols, struct profile *profile)
{
	profile_for_each_place(profile, resolve_place, symbols);
}

static void collect_module_id(struct place *place, void *ids)
{
	if (place->module_id)
		g_hash_table_add(ids, (void *)place->module_id);
}

bool symbols_file_matches(const char *path, struct profile *profile)
{
	g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
	struct elf_file *file = elf_file_open(path);
	bool matches;

	profile_for_each_place(profile, collect_module_id, ids);
	matches = file && g_hash_table_contains(ids, elf_file_id(file));
	elf_file_close(file);
	return matches;
}
