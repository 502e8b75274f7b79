#include "reporter/pipeline/node/snapshot.h"

#include <string.h>
#include <sys/stat.h>

#include "reporter/codec/profile_json.h"
#include "reporter/pipeline/node/collect.h"
#include "reporter/pipeline/node/step_events.h"

enum {
	PIECE_BYTES = 900
};

static char *name_of_spool(const char *directory)
{
	g_autofree char *boot = NULL;
	struct stat found = {0};

	g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL);
	stat(directory, &found);
	return g_strdup_printf("%s:%ju:%ju", boot ? g_strchomp(boot) : g_get_host_name(),
			       (uintmax_t)found.st_dev, (uintmax_t)found.st_ino);
}

/* No symbols are looked up here, where that would take the job's time and memory. */
static char *describe(const char *directory, bool wants_all)
{
	g_autoptr(profile_t) part =
		(wants_all ? collect_directory : collect_unpacked)(directory, NULL);
	g_autofree char *name = name_of_spool(directory);
	g_autofree char *json = NULL;

	if (!part)
		return g_strdup("");
	step_events_apply(part, directory);
	pointers_for_each(struct run, run, part->runs) {
		if (!wants_all || run->size > MAX_RANKS_WITH_STATS)
			run_drop_per_rank(run);
		if (!wants_all)
			run_drop_samples_and_trace(run);
	}
	json = profile_encode(part, PROFILE_AS_PART);
	return g_strjoin(" ", name, json, NULL);
}

void snapshot_serve(const char *directory, const char *task, FILE *requests, FILE *answers)
{
	char round[32];
	char scope[32];

	while (fscanf(requests, "%31s %31s", round, scope) == 2) {
		g_autofree char *text = describe(directory, strcmp(scope, SNAPSHOT_ALL) == 0);
		size_t length = strlen(text);

		for (size_t at = 0; at < length; at += PIECE_BYTES)
			fprintf(answers, "%s %s %.*s\n", task, round, PIECE_BYTES, text + at);
		fprintf(answers, "%s %s\n", task, round);
		fflush(answers);
	}
}
