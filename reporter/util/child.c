#include "reporter/util/child.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/descriptors.h"
#include "reporter/util/error.h"

enum {
	REPLY_FD = 3,
	MAX_REPLY_BYTES = 64 << 20,
	MAX_REAP_PAUSE_US = 400000, /* the pauses up to this one add up to about a second */
	STOP_CHECK_MS = 1000,
	MAX_RUNS_IF_KILLED = 4,
	LOWEST_NICE = 19,
	/* These are for ioprio_set(), for which glibc has no header. Unlike the class "idle", the
	 * last level of "best effort" cannot starve. */
	IOPRIO_WHO_PROCESS = 1,
	IOPRIO_LOWEST_BEST_EFFORT = 2 << 13 | 7,
};

/* The child writes this to the pipe, and then its reply or the message of its error. */
struct reply_header {
	uint32_t length;
	uint32_t has_failed;
};

void child_limit_memory(size_t max_bytes)
{
	FILE *score = fopen("/proc/self/oom_score_adj", "we");

	setrlimit(RLIMIT_DATA, &(struct rlimit){max_bytes, max_bytes});
	if (score) {
		fputs("1000", score);
		fclose(score);
	}
}

void child_lower_priority(void)
{
	setpriority(PRIO_PROCESS, 0, LOWEST_NICE);
	syscall(SYS_ioprio_set, IOPRIO_WHO_PROCESS, 0, IOPRIO_LOWEST_BEST_EFFORT);
}

_Noreturn static void run_task(int fd, const struct user *user, child_task *task, const void *data)
{
	g_autoptr(GString) reply = g_string_new(NULL);
	g_autoptr(GError) error = NULL;
	struct reply_header header;

	if (descriptors_keep_only(fd, REPLY_FD) < 0)
		_exit(1);
	umask(027);
	/* The user may trace a program that the task starts, and must not reach our terminal
	 * through it. */
	if (user) {
		setsid();
		child_limit_memory(CHILD_MEMORY_BYTES);
	}
	header.has_failed = user && !user_become(user, &error);
	prctl(PR_SET_PDEATHSIG, SIGKILL); /* not earlier: a change of user clears it */
	header.has_failed = header.has_failed || !task(data, reply, &error);
	if (header.has_failed)
		g_string_assign(reply, error->message);
	header.length = (uint32_t)MIN(reply->len, MAX_REPLY_BYTES);
	g_string_prepend_len(reply, (const char *)&header, sizeof(header));
	_exit(write(REPLY_FD, reply->str, sizeof(header) + header.length) < 0);
}

/* The parent's view of a running child. */
struct child {
	pid_t pid;
	int fd;
	bool runs_as_user;
	int64_t deadline_us;
	bool has_died;
};

static bool is_stopped(const struct child *child)
{
	siginfo_t info = {0};

	return child->runs_as_user &&
	       waitid(P_PID, (id_t)child->pid, &info, WSTOPPED | WNOHANG) == 0 && info.si_pid != 0;
}

static bool read_all(struct child *child, void *buffer, size_t size, GError **error)
{
	for (size_t done = 0; done < size;) {
		int64_t left_ms = (child->deadline_us - g_get_monotonic_time()) / 1000;
		ssize_t length;

		if (poll(&(struct pollfd){.fd = child->fd, .events = POLLIN}, 1,
			 (int)CLAMP(left_ms, 0, STOP_CHECK_MS)) <= 0) {
			if (left_ms <= STOP_CHECK_MS)
				return fail(error, "no answer came in time");
			if (is_stopped(child))
				return fail(error, "the job's user has stopped a helper process");
			continue;
		}
		length = read(child->fd, (char *)buffer + done, size - done);
		child->has_died = length <= 0;
		if (child->has_died)
			return fail(error, "a helper process died");
		done += (size_t)length;
	}
	return true;
}

static GString *read_reply(struct child *child, GError **error)
{
	g_autoptr(GString) reply = g_string_new(NULL);
	struct reply_header header = {0};

	if (!read_all(child, &header, sizeof(header), error))
		return NULL;
	g_string_set_size(reply, MIN(header.length, MAX_REPLY_BYTES));
	if (!read_all(child, reply->str, reply->len, error))
		return NULL;
	if (!header.has_failed)
		return g_steal_pointer(&reply);
	fail(error, "%.1000s", reply->str);
	return NULL;
}

/* Returns the child's wait status, or 0 after about a second: a process that is stuck in a file
 * system may not die, even of SIGKILL. */
static int kill_and_reap(pid_t child)
{
	int status = 0;

	kill(child, SIGKILL);
	for (unsigned long pause_us = 100;
	     pause_us < MAX_REAP_PAUSE_US && waitpid(child, &status, WNOHANG) == 0;
	     pause_us += pause_us / 2)
		g_usleep(pause_us);
	return status;
}

pid_t child_fork(enum child_pipe direction, int *fd, GError **error)
{
	int ends[2];
	pid_t pid;
	bool writes;

	if (pipe2(ends, O_CLOEXEC) < 0) {
		fail(error, "cannot make a pipe: %m");
		return -1;
	}
	pid = fork();
	writes = (pid == 0) == (direction == PIPE_FROM_CHILD);
	*fd = ends[writes];
	if (pid < 0) {
		fail(error, "cannot start a helper process: %m");
		close(*fd);
	}
	close(ends[!writes]);
	return pid;
}

static GString *run_once(const struct user *user, int64_t deadline_us, child_task *task,
			 const void *data, bool *was_killed, GError **error)
{
	struct child child = {.runs_as_user = user != NULL, .deadline_us = deadline_us};
	GString *reply;
	int status;

	child.pid = child_fork(PIPE_FROM_CHILD, &child.fd, error);
	if (child.pid == 0)
		run_task(child.fd, user, task, data);
	if (child.pid < 0)
		return NULL;
	reply = read_reply(&child, error);
	status = kill_and_reap(child.pid);
	*was_killed = child.has_died && WIFSIGNALED(status) &&
		      (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM);
	close(child.fd);
	return reply;
}

GString *child_call(const struct user *user, int timeout_s, child_task *task, const void *data,
		    GError **error)
{
	int64_t deadline_us = g_get_monotonic_time() + (int64_t)timeout_s * G_USEC_PER_SEC;

	for (int runs = 1;; runs++) {
		bool was_killed = false;
		GString *reply = run_once(user, deadline_us, task, data, &was_killed, error);

		if (!user || !was_killed || runs == MAX_RUNS_IF_KILLED)
			return reply;
		g_clear_error(error);
		sleep(1);
	}
}

bool child_run(const struct user *user, int timeout_s, child_task *task, const void *data,
	       GError **error)
{
	g_autoptr(GString) reply = child_call(user, timeout_s, task, data, error);

	return reply != NULL;
}

GArray *child_call_for_array(const struct user *user, int timeout_s, child_task *task,
			     const void *data, size_t item_bytes, GError **error)
{
	g_autoptr(GString) reply = child_call(user, timeout_s, task, data, error);

	if (!reply)
		return NULL;
	return g_array_append_vals(g_array_new(false, false, (unsigned)item_bytes), reply->str,
				   (unsigned)(reply->len / item_bytes));
}
