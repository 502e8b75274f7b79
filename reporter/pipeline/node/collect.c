#include "reporter/pipeline/node/collect.h"

#include <errno.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reporter/analysis/waiting/waiting.h"
#include "reporter/codec/rank_file/reader.h"
#include "reporter/pipeline/node/liveness.h"
#include "reporter/pipeline/node/pack.h"
#include "reporter/store/profile_file.h"
#include "reporter/util/error.h"
#include "reporter/util/files.h"

enum {
	/* A live rank may write to its file, and a watcher pack others, while we read. */
	MAX_ATTEMPTS = 20
};

/* A rank file is read into this buffer. It is not mapped, since a process that has outlived the job
 * could shorten the file, and we would die of SIGBUS. */
static union {
	struct rank_header header;
	struct rank_head head;
	char bytes[RANK_FILE_WITH_SECTIONS_MAX_BYTES];
} file;

static struct run *read_once(int fd, bool *is_alive)
{
	struct rank_header *header = &file.header;
	ssize_t length = pread(fd, header, sizeof(file.head), 0);

	*is_alive = length == sizeof(file.head) && liveness_is_alive(fd, &file.head);
	if (length == sizeof(file.head))
		length = pread(fd, header,
			       header->flags & RANK_HAS_SECTIONS
				       ? sizeof(file)
				       : MIN(header->used_bytes, sizeof(file)),
			       0);
	if (*is_alive && !header->checksum && liveness_is_local(header))
		liveness_end_now(header);
	return rank_reader_parse(header, (size_t)MAX(length, 0));
}

/* The rank locks its file before it gives it a size, and writes the magic number last. */
static bool is_being_made(int fd)
{
	uint64_t magic;

	return pread(fd, &magic, sizeof(magic), 0) == sizeof(magic) && magic == 0 &&
	       flock(fd, LOCK_SH | LOCK_NB) < 0 && errno == EWOULDBLOCK;
}

/* Leaves the file's header in the buffer. A file that has vanished does not count as damaged, since
 * it may just have been packed. */
static struct run *read_rank_file(const char *path, bool *is_damaged)
{
	auto_close int fd = files_open_checked(path, geteuid(), sizeof(file), NULL);
	struct run *run = NULL;
	bool is_alive = true;
	struct stat unused;

	*is_damaged = fd >= 0 || lstat(path, &unused) == 0 || errno != ENOENT;
	if (fd < 0)
		return NULL;
	*is_damaged = !is_being_made(fd);
	for (int attempt = 0; !run && is_alive && attempt < MAX_ATTEMPTS; attempt++)
		run = read_once(fd, &is_alive);
	if (run)
		run_rank(run, 0)->is_running = is_alive && !file.header.checksum;
	*is_damaged &= !run;
	return run;
}

/* A run's CPUs on a host are those that any of its ranks there may use, and at least one for each.
 */
struct cpu_set {
	uint64_t words[RANK_CPU_WORDS];
	uint32_t rank_count;
	uint32_t cpu_count;
};

static void count_cpus(GHashTable *sets, struct run *run, const struct rank_header *header)
{
	g_autofree char *key = g_strdup_printf("%p %s", (void *)run, header->host);
	struct cpu_set *set = g_hash_table_lookup(sets, key);
	uint32_t count = 0;

	if (!set) {
		set = g_new0(struct cpu_set, 1);
		g_hash_table_insert(sets, g_steal_pointer(&key), set);
	}
	for (size_t i = 0; i < RANK_CPU_WORDS; i++) {
		set->words[i] |= header->cpus[i];
		count += (uint32_t)__builtin_popcountll(set->words[i]);
	}
	set->rank_count++;
	count = MAX(count, set->rank_count);
	run->cpus += count - set->cpu_count;
	set->cpu_count = count;
}

/* A rank cannot start again while it runs. If it seems to, two runs share an id, and nothing tells
 * which rank belongs to which. ENDS maps each rank to the last time at which it was known to
 * run. */
static bool overlaps_same_rank(GHashTable *ends, const struct rank_header *header)
{
	char *key = g_strdup_printf("%u %u %s %s", header->rank, header->size, header->host,
				    header->run_id);
	const uint64_t *last_end_ns = g_hash_table_lookup(ends, key);
	bool overlaps = last_end_ns && header->start.monotonic_ns < *last_end_ns;
	uint64_t *end_ns = g_new(uint64_t, 1);

	*end_ns = header->end.ticks ? header->end.monotonic_ns : header->seen.monotonic_ns;
	g_hash_table_replace(ends, key, end_ns);
	return overlaps;
}

void collect_files(struct profile *part, const char *directory, const GPtrArray *names)
{
	g_autoptr(GHashTable) cpu_sets =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GHashTable) ends = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

	/* The names are in order of time, so a rank's k-th file joins the k-th run of its id. */
	for (unsigned i = 0; i < names->len; i++) {
		g_autofree char *path = g_build_filename(directory, names->pdata[i], NULL);
		bool is_damaged;
		struct run *run = read_rank_file(path, &is_damaged);

		if (run && overlaps_same_rank(ends, &file.header))
			run->caveats |= CAVEAT_MIXED_RANKS;
		if (run)
			count_cpus(cpu_sets, profile_add_run(part, run), &file.header);
		part->damaged_files += is_damaged;
	}
	profile_sort(part);
	pointers_for_each(struct run, run, part->runs) {
		matrix_condense(run, MATRIX_MAX_LINKS);
		if (run->ranks->len == run->size && !run->trace)
			waiting_estimate(run, NULL);
	}
}

static bool read_pack(struct profile *part, const char *directory, const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);
	g_autoptr(GError) failure = NULL;
	g_autoptr(profile_t) pack = profile_file_load(path, geteuid(), &failure);

	if (pack)
		profile_merge(part, pack);
	else if (error_is(failure, REPORTER_ERROR_DAMAGED))
		part->damaged_files++;
	else
		return fail(error, "%s", failure->message);
	return true;
}

static void read_marker(struct profile *part, const char *directory, const char *name)
{
	if (g_str_has_prefix(name, RANK_STARTING_PREFIX)) {
		g_autofree char *path = g_build_filename(directory, name, NULL);
		double init_s = liveness_time_in_init_s(path);

		part->ranks_in_init++;
		part->init_s = MAX(part->init_s, init_s);
	}
	part->has_lost_preload |= g_str_has_prefix(name, RANK_PROLOG_PREFIX);
	part->has_excluded |= strcmp(name, RANK_EXCLUDED_NAME) == 0;
}

static struct profile *collect_with_packs(const char *directory, const GPtrArray *packs,
					  GError **error)
{
	g_autoptr(GHashTable) packed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(profile_t) part = profile_new();
	g_autoptr(GPtrArray) names = NULL;

	for (unsigned i = 0; packs && i < packs->len; i++) {
		if (!read_pack(part, directory, packs->pdata[i], error))
			return NULL;
		pack_read_leftovers(directory, packs->pdata[i], packed);
	}
	names = files_list(directory, "", error);
	if (!names)
		return NULL;
	for (unsigned i = names->len; i-- > 0;) {
		read_marker(part, directory, names->pdata[i]);
		if (!g_str_has_prefix(names->pdata[i], RANK_FILE_PREFIX) ||
		    g_hash_table_contains(packed, names->pdata[i]))
			g_ptr_array_remove_index(names, i);
	}
	collect_files(part, directory, names);
	return g_steal_pointer(&part);
}

struct profile *collect_unpacked(const char *directory, GError **error)
{
	return collect_with_packs(directory, NULL, error);
}

/* If the watcher makes a pack while we read, we may miss its rank files, and so read again. */
struct profile *collect_directory(const char *directory, GError **error)
{
	for (int attempt = 1;; attempt++) {
		g_autoptr(GPtrArray) packs = pack_list(directory, error);
		g_autoptr(profile_t) part =
			packs ? collect_with_packs(directory, packs, error) : NULL;
		g_autoptr(GPtrArray) packs_now = part ? pack_list(directory, NULL) : NULL;

		if (!packs_now || packs_now->len == packs->len || attempt == MAX_ATTEMPTS)
			return g_steal_pointer(&part);
	}
}

bool collect_reads_file(const char *name)
{
	return g_str_has_prefix(name, RANK_FILE_PREFIX) || g_str_has_prefix(name, PACK_PREFIX) ||
	       g_str_has_prefix(name, RANK_STARTING_PREFIX);
}
