#include "reporter/collect/child.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <pwd.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/descriptors.h"
#include "reporter/error.h"

/* The child's one write starts with either of these. */
enum {
	MARK_SUCCESS = '+',
	MARK_FAILURE = '-',
	REPLY_FD = 3
};

bool user_become(struct user user, GError **error)
{
	const struct passwd *entry;

	if (geteuid() == user.uid)
		return true;
	entry = getpwuid(user.uid);
	/* The other groups may be what lets the user read the program. */
	if ((entry ? initgroups(entry->pw_name, user.gid) : setgroups(0, NULL)) < 0 ||
	    setresgid(user.gid, user.gid, user.gid) < 0 ||
	    setresuid(user.uid, user.uid, user.uid) < 0)
		return fail(error, "cannot become user %u: %m", user.uid);
	return true;
}

_Noreturn static void run_task(int fd, const struct user *user, child_task *task, const void *data)
{
	g_autoptr(GString) reply = g_string_new(NULL);
	g_autoptr(GError) error = NULL;
	bool succeeded;

	if (descriptors_keep_only(fd, REPLY_FD) < 0)
		_exit(1);
	umask(027);
	succeeded = (!user || user_become(*user, &error)) && task(data, reply, &error);
	if (!succeeded)
		g_string_assign(reply, error->message);
	g_string_truncate(reply, CHILD_MAX_REPLY_BYTES);
	g_string_prepend_c(reply, succeeded ? MARK_SUCCESS : MARK_FAILURE);
	_exit(write(REPLY_FD, reply->str, reply->len) < 0);
}

static GString *read_reply(int fd, int timeout_s, GError **error)
{
	char bytes[CHILD_MAX_REPLY_BYTES + 1];
	ssize_t length;

	if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, timeout_s * 1000) <= 0) {
		fail(error, "gave up after %d s", timeout_s);
		return NULL;
	}
	length = read(fd, bytes, sizeof(bytes));
	if (length > 0 && bytes[0] == MARK_SUCCESS)
		return g_string_new_len(bytes + 1, length - 1);
	if (length > 0)
		fail(error, "%.*s", (int)length - 1, bytes + 1);
	else
		fail(error, "a helper process died");
	return NULL;
}

GString *child_call(const struct user *user, int timeout_s, child_task *task, const void *data,
		    GError **error)
{
	GString *reply = NULL;
	int ends[2];
	pid_t child;

	if (pipe2(ends, O_CLOEXEC) < 0) {
		fail(error, "cannot make a pipe: %m");
		return NULL;
	}
	child = fork();
	if (child == 0)
		run_task(ends[1], user, task, data);
	if (child < 0)
		fail(error, "cannot start a helper process: %m");
	close(ends[1]);
	if (child > 0) {
		reply = read_reply(ends[0], timeout_s, error);
		kill(child, SIGKILL);
		waitpid(child, NULL, 0);
	}
	close(ends[0]);
	return reply;
}
