#include "common/detach.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/counter.h"
#include "common/descriptors.h"

/* Runs in the grandchild. The caller of detach_start() cannot learn that process's id from fork(),
 * so the id is the first thing that goes through the socket. */
static void execute(char *const arguments[], char *const environment[], bool blocks_signals)
{
	pid_t own_pid = getpid();
	sigset_t blocked;

	(blocks_signals ? sigfillset : sigemptyset)(&blocked);
	sigprocmask(SIG_SETMASK, &blocked, NULL);
	if (write(STDERR_FILENO, &own_pid, sizeof(own_pid)) == sizeof(own_pid) && chdir("/") == 0)
		execve(arguments[0], arguments, environment);
	dprintf(STDERR_FILENO, "mpi-profile: cannot run %s: %m\n", arguments[0]);
}

static bool receive_pid(int fd, pid_t *pid)
{
	ssize_t length;

	do
		length = recv(fd, pid, sizeof(*pid), MSG_WAITALL);
	while (length < 0 && errno == EINTR);
	return length == sizeof(*pid);
}

char **detach_arguments(const char *const fixed[], size_t fixed_count, size_t more_count,
			char *const more[])
{
	char **words = calloc(fixed_count + more_count + 1, sizeof(*words));

	for (size_t i = 0; words && i < fixed_count + more_count; i++)
		words[i] = i < fixed_count ? (char *)fixed[i] : more[i - fixed_count];
	return words;
}

struct detached detach_start(char *const arguments[], char *const environment[],
			     bool blocks_signals, const struct cgroup_exits *exits)
{
	struct detached process = {.fd = -1};
	int ends[2];
	pid_t child;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return process;
	child = fork();
	if (child == 0) {
		/* Slurm kills an epilog's process group, and waits until its output is closed. */
		if (setsid() >= 0 && descriptors_keep_only(ends[1], STDERR_FILENO) == 0 &&
		    (!exits || cgroup_leave(exits)) && fork() == 0)
			execute(arguments, environment, blocks_signals);
		_exit(0);
	}
	close(ends[1]);
	while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
		;
	if (child > 0 && receive_pid(ends[0], &process.pid))
		process.fd = ends[0];
	else
		close(ends[0]);
	return process;
}

void detach_kill(struct detached process)
{
	if (process.fd < 0)
		return;
	/* While its end of the socket is open, the process lives, so its id has not been reused. */
	if (poll(&(struct pollfd){.fd = process.fd, .events = POLLRDHUP}, 1, 0) == 0)
		kill(process.pid, SIGKILL);
	close(process.fd);
}

static int64_t now_ms(void)
{
	return (int64_t)(counter_monotonic_ns() / 1000000);
}

bool detach_await(int fd, int timeout_ms, char *output, size_t size)
{
	int64_t deadline_ms = now_ms() + timeout_ms;
	size_t length = 0;
	bool closed = false;

	for (int64_t left_ms; !closed && (left_ms = deadline_ms - now_ms()) > 0;) {
		ssize_t got;

		if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, (int)left_ms) <= 0)
			continue;
		got = read(fd, output + length, size - 1 - length);
		closed = got == 0 || (got < 0 && errno != EINTR);
		length += got > 0 ? (size_t)got : 0;
	}
	output[length] = '\0';
	return closed;
}
