#include "reporter/collect/reduce.h"

#include <unistd.h>

#include "reporter/collect/rank_reader.h"
#include "reporter/store/files.h"

static size_t read_rank_file(const char *path, struct rank_header *buffer)
{
	int fd = files_open_checked(path, geteuid(), RANK_FILE_MAX_BYTES, NULL);
	ssize_t length;

	if (fd < 0)
		return 0;
	/* Not mapped: a process that has outlived the job could shorten the file under us. */
	length = read(fd, buffer, RANK_FILE_MAX_BYTES);
	close(fd);
	return (size_t)MAX(length, 0);
}

/* A run's CPUs are those that any of its ranks may use, and at least one for each rank. */
static void count_cpus(GHashTable *cpus_by_run, struct run *run, const struct rank_header *header)
{
	uint64_t *cpus = g_hash_table_lookup(cpus_by_run, run);
	uint32_t count = 0;

	if (!cpus) {
		cpus = g_new0(uint64_t, RANK_CPU_WORDS);
		g_hash_table_insert(cpus_by_run, run, cpus);
	}
	for (size_t i = 0; i < RANK_CPU_WORDS; i++) {
		cpus[i] |= header->cpus[i];
		count += (uint32_t)__builtin_popcountll(cpus[i]);
	}
	run->cpus = MAX(count, run->ranks->len);
}

struct profile *reduce_directory(const char *directory, GError **error)
{
	static union {
		struct rank_header header;
		char bytes[RANK_FILE_MAX_BYTES];
	} file;
	g_autoptr(GPtrArray) names = files_list(directory, RANK_FILE_PREFIX, error);
	g_autoptr(GHashTable) cpus_by_run = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	struct profile *part;

	if (!names)
		return NULL;
	part = profile_new();
	/* The names are in order of time, so a rank's k-th file joins the k-th run of its id. */
	for (unsigned i = 0; i < names->len; i++) {
		g_autofree char *path = g_build_filename(directory, names->pdata[i], NULL);
		struct run *run =
			rank_reader_parse(&file.header, read_rank_file(path, &file.header));

		if (run)
			count_cpus(cpus_by_run, profile_add_run(part, run), &file.header);
		else
			part->damaged_files++;
	}
	profile_sort(part);
	return part;
}
