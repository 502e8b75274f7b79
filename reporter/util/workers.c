#include "reporter/util/workers.h"

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	MAX_AT_ONCE = 4
};

_Noreturn static void work(const struct workers *workers, uint32_t item)
{
	int status;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	signal(SIGALRM, SIG_DFL);
	alarm((unsigned)workers->limit_s);
	status = workers->work(item, workers->data);
	fflush(stdout);
	_exit(status);
}

/* RUNNING maps process ids to items. */
static void await_one(const struct workers *workers, GHashTable *running)
{
	int status = 0;
	pid_t pid = wait(&status);
	void *item;

	if (pid < 0)
		g_hash_table_remove_all(running);
	if (g_hash_table_lookup_extended(running, GINT_TO_POINTER(pid), NULL, &item)) {
		g_hash_table_remove(running, GINT_TO_POINTER(pid));
		workers->note_end(GPOINTER_TO_UINT(item),
				  WIFEXITED(status) ? WEXITSTATUS(status) : -1, workers->data);
	}
}

void workers_run(const struct workers *workers, const GArray *items)
{
	g_autoptr(GHashTable) running = g_hash_table_new(NULL, NULL);

	signal(SIGCHLD, SIG_DFL); /* if SIGCHLD were ignored, there would be no status */
	fflush(stdout);
	for (unsigned i = 0; i < items->len; i++) {
		uint32_t item = g_array_index(items, uint32_t, i);
		pid_t pid;

		while (g_hash_table_size(running) == MAX_AT_ONCE)
			await_one(workers, running);
		pid = fork();
		if (pid == 0)
			work(workers, item);
		if (pid < 0)
			workers->note_end(item, -1, workers->data);
		else
			g_hash_table_insert(running, GINT_TO_POINTER(pid), GUINT_TO_POINTER(item));
	}
	while (g_hash_table_size(running) > 0)
		await_one(workers, running);
}
