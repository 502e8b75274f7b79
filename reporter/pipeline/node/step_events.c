#include "reporter/pipeline/node/step_events.h"

#include "common/spool.h"
#include "reporter/util/intern.h"
#include "reporter/util/ranges.h"

/* A pid may be used again in the course of a job, but hardly within one step. */
static char *key_of_task(const char *step, uint32_t pid)
{
	return g_strdup_printf("%s %u", step ? step : "", pid);
}

/* FAILURES maps each task that has failed to its wait status. */
static void note_failed_ranks(struct profile *part, GHashTable *failures)
{
	pointers_for_each(struct run, run, part->runs) {
		array_for_each(struct rank, rank, run->ranks) {
			g_autofree char *key = key_of_task(rank->step, rank->pid);
			struct ending ending =
				ending_of("", GPOINTER_TO_UINT(g_hash_table_lookup(failures, key)));

			rank->exit_code = ending.exit_code;
			rank->signal = ending.signal;
		}
	}
}

void step_events_apply(struct profile *part, const char *ranks_dir)
{
	g_autoptr(GHashTable) failures =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree char *job_dir = g_path_get_dirname(ranks_dir);
	g_autofree char *path = g_build_filename(job_dir, SPOOL_STEPS_NAME, NULL);
	g_autofree struct spool_event *events = NULL;
	struct node_allocation node = {.host = intern_text(g_get_host_name())};
	size_t size_bytes = 0;

	if (!g_file_get_contents(path, (char **)&events, &size_bytes, NULL))
		return;
	for (size_t i = 0; i < size_bytes / sizeof(*events); i++) {
		const struct spool_event *event = &events[i];
		g_autofree char *step = g_strdup_printf("%u", event->step);

		if (event->pid)
			g_hash_table_insert(failures, key_of_task(step, event->pid),
					    GUINT_TO_POINTER(event->wait_status));
		else if (event->step <= INT32_MAX)
			g_array_append_vals(part->profiled_steps,
					    &(struct range){event->step, event->step}, 1);
		node.cores = MAX(node.cores, event->cores);
		node.memory_bytes = MAX(node.memory_bytes, event->memory_bytes);
	}
	g_array_append_val(part->nodes, node);
	ranges_tidy(part->profiled_steps);
	note_failed_ranks(part, failures);
}
