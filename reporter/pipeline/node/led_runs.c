#include "reporter/pipeline/node/led_runs.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>

#include "common/counter.h"
#include "common/task_env.h"
#include "reporter/pipeline/node/liveness.h"
#include "reporter/util/arrays.h"
#include "reporter/util/files.h"

enum {
	MAX_ANCESTORS = 64,
	WRITE_TIMEOUT_MS = 5000
};

static void led_run_free(void *run)
{
	g_free(((struct led_run *)run)->path);
	g_array_unref(((struct led_run *)run)->living);
	g_free(run);
}

static double quiet_s_of(const struct rank_head *head)
{
	const struct rank_quiet_period *quiet = &head->usage.progress.quiet;
	struct clock_pair start = head->header.before_init;
	struct clock_pair now = counter_read_pair(head->header.flags & RANK_USES_COUNTER);

	if (now.ticks > quiet->expiry_ticks)
		return 0;
	return (double)(quiet->to_ticks - quiet->from_ticks) / (double)(now.ticks - start.ticks) *
	       (double)(now.monotonic_ns - start.monotonic_ns) / 1e9;
}

static bool is_same_run(const struct rank_header *a, const struct rank_header *b)
{
	return a->size == b->size && strcmp(a->run_id, b->run_id) == 0;
}

GPtrArray *led_runs_find_quiet(const char *directory)
{
	g_autoptr(GPtrArray) names = files_list(directory, RANK_FILE_PREFIX, NULL);
	g_autoptr(GArray) living = array_new(struct rank_head);
	GPtrArray *runs = g_ptr_array_new_with_free_func(led_run_free);

	/* Runs may repeat an id, so the youngest rank 0 comes first, and takes the living ranks. */
	for (unsigned i = names ? names->len : 0; i-- > 0;) {
		g_autofree char *path = g_build_filename(directory, names->pdata[i], NULL);
		struct rank_head head;

		if (!liveness_read_head(path, &head) || !rank_progress_of(&head.header))
			continue;
		head.header.run_id[sizeof(head.header.run_id) - 1] = '\0';
		if (!head.header.checksum && process_state(&head))
			g_array_append_val(living, head);
		if (head.header.rank == 0) {
			struct led_run *run = g_new(struct led_run, 1);

			*run = (struct led_run){g_steal_pointer(&path), head,
						array_new(struct rank_head), 0};
			g_ptr_array_add(runs, run);
		}
	}
	for (unsigned i = 0; i < runs->len; i++) {
		struct led_run *run = runs->pdata[i];

		for (unsigned n = living->len; n-- > 0;) {
			const struct rank_head *head = &g_array_index(living, struct rank_head, n);

			if (!is_same_run(&head->header, &run->head.header))
				continue;
			run->quiet_s = MAX(run->quiet_s, quiet_s_of(head));
			g_array_append_vals(run->living, head, 1);
			g_array_remove_index_fast(living, n);
		}
		if (!(run->quiet_s > 0))
			g_ptr_array_remove_index(runs, i--);
	}
	return runs;
}

bool led_run_note_actions(struct led_run *run, unsigned actions, double stalled_s)
{
	auto_close int fd = open(run->path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct rank_stall_outcome *outcome = &run->head.usage.progress.outcome;

	*outcome = (struct rank_stall_outcome){
		outcome->actions | actions, (uint32_t)MIN(1000 * stalled_s, UINT32_MAX),
		counter_read_pair(run->head.header.flags & RANK_USES_COUNTER).ticks};
	return pwrite(fd, outcome, sizeof(*outcome),
		      offsetof(struct rank_head, usage.progress.outcome)) == sizeof(*outcome);
}

/* A task and all that it starts have the variable that names the directory of rank files. */
static bool belongs_to_task(uint32_t pid, const char *directory)
{
	g_autofree char *path = g_strdup_printf("/proc/%u/environ", pid);
	g_autofree char *entry = g_strconcat(TASK_ENV_SPOOL "=", directory, NULL);
	g_autofree char *environment = NULL;
	size_t size_bytes = 0;

	return g_file_get_contents(path, &environment, &size_bytes, NULL) &&
	       memmem(environment, size_bytes, entry, strlen(entry) + 1);
}

/* The stream is opened only for this moment. A step cannot end while anybody holds it. */
static bool write_to_standard_error(uint32_t pid, const char *text)
{
	g_autofree char *path = g_strdup_printf("/proc/%u/fd/2", pid);
	auto_close int fd = open(path, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	struct pollfd stream = {.fd = fd, .events = POLLOUT};
	ssize_t length = 1;

	while (fd >= 0 && *text && length > 0 && poll(&stream, 1, WRITE_TIMEOUT_MS) > 0) {
		length = write(fd, text, strlen(text));
		text += MAX(length, 0);
	}
	return !*text;
}

/* The task is tried first, because a launcher or a script may have redirected the rank's stream. */
bool led_run_tell_task(const struct led_run *run, const char *directory, const char *text)
{
	uint32_t lineage[MAX_ANCESTORS] = {
		g_array_index(run->living, struct rank_head, 0).process.pid};
	unsigned count = 1;

	for (; count < MAX_ANCESTORS; count++) {
		lineage[count] = process_stat_of(lineage[count - 1]).parent;
		if (!belongs_to_task(lineage[count], directory))
			break;
	}
	while (count-- > 0)
		if (write_to_standard_error(lineage[count], text))
			return true;
	return false;
}

void led_run_kill_ranks(const struct led_run *run)
{
	array_for_each(const struct rank_head, head, run->living)
		if (process_state(head))
			kill((pid_t)head->process.pid, SIGKILL);
}
