#include "reporter/util/subprocess.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

const char **subprocess_join(const char *const first[], const char *const second[])
{
	GPtrArray *words = g_ptr_array_new();

	while (*first)
		g_ptr_array_add(words, (char *)*first++);
	do
		g_ptr_array_add(words, (char *)*second);
	while (*second++);
	return (const char **)g_ptr_array_free(words, false);
}

static char **command_line(const struct subprocess *subprocess)
{
	return (char **)subprocess_join((const char *[]){subprocess->program, NULL},
					subprocess->arguments);
}

/* This runs between fork and exec, so it may only make system calls. */
static void set_up_child(void *data)
{
	const struct subprocess *subprocess = data;

	if (subprocess->has_own_session)
		setsid();
	if (subprocess->ends_with_us)
		prctl(PR_SET_PDEATHSIG, SIGTERM);
	alarm(subprocess->timeout_s);
}

static void set_up_piped_child(void *subprocess)
{
	set_up_child(subprocess);
	dup2(((const struct subprocess *)subprocess)->stderr_fd, STDERR_FILENO);
}

bool subprocess_run(const struct subprocess *subprocess, char **output, char **messages,
		    int *wait_status, GError **error)
{
	g_autofree char **words = command_line(subprocess);

	return g_spawn_sync(subprocess->directory, words, subprocess->environment,
			    G_SPAWN_SEARCH_PATH | (messages ? 0 : G_SPAWN_STDERR_TO_DEV_NULL),
			    set_up_child, (void *)subprocess, output, messages, wait_status, error);
}

bool subprocess_start(const struct subprocess *subprocess, GPid *pid, int *input_fd, int *output_fd,
		      GError **error)
{
	g_autofree char **words = command_line(subprocess);

	return g_spawn_async_with_pipes(subprocess->directory, words, subprocess->environment,
					G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
					set_up_piped_child, (void *)subprocess, pid, input_fd,
					output_fd, NULL, error);
}

bool subprocess_start_silent(const struct subprocess *subprocess, GPid *pid, GError **error)
{
	g_autofree char **words = command_line(subprocess);

	return g_spawn_async(subprocess->directory, words, subprocess->environment,
			     G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL |
				     G_SPAWN_STDERR_TO_DEV_NULL |
				     (pid ? G_SPAWN_DO_NOT_REAP_CHILD : 0),
			     set_up_child, (void *)subprocess, pid, error);
}
