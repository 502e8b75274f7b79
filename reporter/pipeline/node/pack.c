#include "reporter/pipeline/node/pack.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "common/counter.h"
#include "reporter/pipeline/node/collect.h"
#include "reporter/pipeline/node/liveness.h"
#include "reporter/store/profile_file.h"
#include "reporter/util/files.h"

#define PART_SUFFIX ".json.gz"
#define LIST_SUFFIX ".list"

enum {
	/* Ended ranks are packed once they have this many files, or this many bytes. */
	MIN_FILES = 64,
	MIN_BYTES = 4 << 20,
	/* Once the packs have this size, later ones do without per-rank statistics, the traffic
	 * between ranks, stack samples and traces, which make up most of a pack. */
	MAX_DETAILED_BYTES = 16 << 20,
	MAX_LIST_BYTES = 16 << 20,
};

GPtrArray *pack_list(const char *directory, GError **error)
{
	GPtrArray *names = files_list(directory, PACK_PREFIX, error);

	for (unsigned i = names ? names->len : 0; i-- > 0;)
		if (!g_str_has_suffix(names->pdata[i], PART_SUFFIX))
			g_ptr_array_remove_index(names, i);
	return names;
}

static char *list_path(const char *directory, const char *pack_name)
{
	return g_strdup_printf("%s/%.*s" LIST_SUFFIX, directory,
			       (int)(strlen(pack_name) - strlen(PART_SUFFIX)), pack_name);
}

void pack_read_leftovers(const char *directory, const char *pack_name, GHashTable *names)
{
	g_autofree char *path = list_path(directory, pack_name);
	int fd = files_open_checked(path, geteuid(), MAX_LIST_BYTES, NULL);
	FILE *list = fd < 0 ? NULL : fdopen(fd, "r");
	char name[NAME_MAX + 2];

	while (list && fgets(name, sizeof(name), list))
		if (g_str_has_prefix(name, RANK_FILE_PREFIX) && !strchr(name, '/'))
			g_hash_table_add(names, g_strdup(g_strchomp(name)));
	if (list)
		fclose(list);
}

static off_t size_of(const char *directory, const char *name)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);
	struct stat file;

	return lstat(path, &file) == 0 ? file.st_size : 0;
}

static void remove_leftovers(const char *directory, const char *pack_name)
{
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree char *path = list_path(directory, pack_name);
	GHashTableIter each;

	pack_read_leftovers(directory, pack_name, names);
	g_hash_table_iter_init(&each, names);
	for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
		files_remove(directory, name);
	unlink(path);
}

/* Completes or undoes the work of a packer that was killed. Returns the size of the packs. */
static off_t recover(const char *directory)
{
	g_autoptr(GPtrArray) names = files_list(directory, PACK_PREFIX, NULL);
	off_t packed_bytes = 0;

	/* In sorted order, a pack comes before its list. */
	for (unsigned i = 0; names && i < names->len; i++) {
		if (g_str_has_suffix(names->pdata[i], PART_SUFFIX)) {
			packed_bytes += size_of(directory, names->pdata[i]);
			remove_leftovers(directory, names->pdata[i]);
		} else {
			files_remove(directory, names->pdata[i]);
		}
	}
	return packed_bytes;
}

/* A file whose size is no multiple of RANK_FILE_BYTES has been trimmed, and so is that of an ended
 * rank. A file with sections, for `sample` or `trace`, is never trimmed, and counts from the
 * start. */
static bool is_worth_packing(const char *directory, const GPtrArray *names)
{
	unsigned count = 0;
	off_t bytes = 0;

	for (unsigned i = 0; i < names->len; i++) {
		off_t size_bytes = size_of(directory, names->pdata[i]);

		if (size_bytes % RANK_FILE_BYTES) {
			count++;
			bytes += size_bytes;
		}
	}
	return count >= MIN_FILES || bytes >= MIN_BYTES;
}

/* A run is packed whole or not at all. Among runs with the same id, the k-th file of each rank
 * belongs to the k-th run, and packing only some would upset that count. */
static GPtrArray *list_ended_runs(const char *directory)
{
	GPtrArray *names = files_list(directory, RANK_FILE_PREFIX, NULL);
	g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) living_ids = g_hash_table_new(g_str_hash, g_str_equal);

	for (unsigned i = 0; names && i < names->len; i++) {
		g_autofree char *path = g_build_filename(directory, names->pdata[i], NULL);
		struct rank_head head;
		enum liveness liveness = liveness_update_rank(path, &head);

		g_ptr_array_add(
			ids, liveness == LIVENESS_UNKNOWN
				     ? NULL
				     : g_strndup(head.header.run_id, sizeof(head.header.run_id)));
		if (liveness == LIVENESS_ALIVE)
			g_hash_table_add(living_ids, ids->pdata[i]);
	}
	for (unsigned i = ids->len; i-- > 0;)
		if (!ids->pdata[i] || g_hash_table_contains(living_ids, ids->pdata[i]))
			g_ptr_array_remove_index(names, i);
	return names;
}

static void write_pack(const char *directory, const GPtrArray *names, bool keeps_detail)
{
	g_autofree char *name =
		g_strdup_printf(PACK_PREFIX "%016" PRIx64 PART_SUFFIX, counter_monotonic_ns());
	g_autofree char *path = g_build_filename(directory, name, NULL);
	g_autofree char *list = list_path(directory, name);
	g_autoptr(GString) lines = g_string_new(NULL);
	g_autoptr(profile_t) part = profile_new();

	collect_files(part, directory, names);
	for (unsigned i = 0; i < part->runs->len && !keeps_detail; i++) {
		run_drop_per_rank(part->runs->pdata[i]);
		run_drop_samples_and_trace(part->runs->pdata[i]);
		run_drop_logs_and_callers(part->runs->pdata[i]);
		matrix_condense(part->runs->pdata[i], 0);
	}
	for (unsigned i = 0; i < names->len; i++)
		g_string_append_printf(lines, "%s\n", (const char *)names->pdata[i]);
	if (g_file_set_contents(list, lines->str, -1, NULL) &&
	    profile_file_save(part, PROFILE_AS_PART, path, NULL))
		remove_leftovers(directory, name);
}

void pack_directory(const char *directory)
{
	g_autoptr(GPtrArray) names = files_list(directory, RANK_FILE_PREFIX, NULL);
	g_autoptr(GPtrArray) ended = NULL;
	off_t packed_bytes;

	if (!names || !is_worth_packing(directory, names))
		return;
	packed_bytes = recover(directory);
	ended = list_ended_runs(directory);
	if (ended && is_worth_packing(directory, ended))
		write_pack(directory, ended, packed_bytes < MAX_DETAILED_BYTES);
}
