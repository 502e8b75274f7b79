#include "interposer/lifecycle/watcher.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/wait.h>

#include "common/spool.h"
#include "common/task_env.h"
#include "interposer/util/system.h"

enum {
	STACK_BYTES = 64 * 1024
};

/* What the two cloned processes need to start the watcher. */
struct launch {
	char *arguments[4];
	char *environment[2];
	int lock_fd;
	char *second_stack;
};

/* The watcher is started by a double fork: orphan_watcher() runs in the child, and become_watcher()
 * in the grandchild. Both share the program's memory, as after vfork(), so the network's pinned
 * pages are never copied and no fork handler runs. The watcher closes the descriptors that it
 * inherits. */
static int become_watcher(void *data)
{
	const struct launch *launch = data;

	/* If the reporter cannot be loaded, the loader's message must not reach the job's
	 * output. */
	close(STDERR_FILENO);
	if (setsid() >= 0 && dup2(launch->lock_fd, STDIN_FILENO) >= 0 &&
	    fcntl(STDIN_FILENO, F_SETFD, 0) == 0)
		execve(launch->arguments[0], launch->arguments, launch->environment);
	return 0;
}

static int orphan_watcher(void *data)
{
	const struct launch *launch = data;

	clone(become_watcher, launch->second_stack, CLONE_VM | CLONE_VFORK | SIGCHLD, data);
	return 0;
}

static void start(struct launch *launch)
{
	char *stacks = pages_allocate(2 * (size_t)STACK_BYTES);
	sigset_t all;
	sigset_t before;
	pid_t child;

	if (!stacks)
		return;
	launch->second_stack = stacks + 2 * (size_t)STACK_BYTES;
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &before);
	/* With no signal named, this child's end is hidden from the program's wait(). */
	child = clone(orphan_watcher, stacks + STACK_BYTES, CLONE_VM | CLONE_VFORK, launch);
	if (child > 0)
		waitpid(child, NULL, __WCLONE);
	sigprocmask(SIG_SETMASK, &before, NULL);
	munmap(stacks, 2 * (size_t)STACK_BYTES);
}

void watcher_ensure_running(void)
{
	char *spool = getenv(TASK_ENV_SPOOL);
	struct launch launch = {.arguments = {getenv(TASK_ENV_WATCHER), "watch-host", spool}};
	char host[HOST_NAME_MAX + 1] = "";
	char *libraries = getenv("LD_LIBRARY_PATH");
	char path[PATH_MAX];

	if (!spool || !launch.arguments[0])
		return;
	if (libraries)
		launch.environment[0] = libraries - strlen("LD_LIBRARY_PATH=");
	gethostname(host, sizeof(host) - 1);
	snprintf(path, sizeof(path), "%s/" SPOOL_WATCHER_NAME ".%s", spool, host);
	launch.lock_fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (launch.lock_fd < 0)
		return;
	if (flock(launch.lock_fd, LOCK_EX | LOCK_NB) == 0)
		start(&launch);
	close(launch.lock_fd);
}
