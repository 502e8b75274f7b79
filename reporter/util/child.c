#include "reporter/util/child.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <pwd.h>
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
	NOBODY = 65534,
	LONGEST_REAP_PAUSE_US = 400000, /* which makes about a second in all */
	STOP_CHECK_MS = 1000,
	MAX_RUNS_IF_KILLED = 4,
	LOWEST_NICE = 19,
	/* For ioprio_set(), which glibc has no header for. Unlike the class "idle", the last level
	 * of "best effort" cannot starve. */
	IOPRIO_WHO_PROCESS = 1,
	IOPRIO_LOWEST_BEST_EFFORT = 2 << 13 | 7,
};

struct reply_head {
	uint32_t length;
	uint32_t has_failed;
};

struct user user_of(uid_t uid)
{
	const struct passwd *entry = getpwuid(uid);

	return (struct user){.uid = uid, .gid = entry ? entry->pw_gid : NOBODY};
}

struct user user_ordinary(void)
{
	return user_of(geteuid() == 0 ? NOBODY : geteuid());
}

static bool become(const struct user *user, const char *name, GError **error)
{
	if ((name ? initgroups(name, user->gid) : setgroups(user->group_count, user->groups)) < 0 ||
	    setresgid(user->gid, user->gid, user->gid) < 0 ||
	    setresuid(user->uid, user->uid, user->uid) < 0)
		return fail(error, "cannot become user %u: %m", user->uid);
	return true;
}

bool user_become(const struct user *user, GError **error)
{
	const struct passwd *entry;

	if (geteuid() == user->uid)
		return true;
	/* The other groups may be what lets the user read the program. */
	entry = user->group_count ? NULL : getpwuid(user->uid);
	return become(user, entry ? entry->pw_name : NULL, error);
}

/* The user can read the environment of any program that we start afterwards. */
static void forget_environment(void)
{
	g_auto(GStrv) names = g_listenv();

	for (char **name = names; *name; name++)
		if (!g_regex_match_simple("^(PATH|LD_LIBRARY_PATH|TERM|TZ|LANG|LC_\\w+|SLURM_("
					  "CONF\\w*|SACK_SOCKET))$",
					  *name, G_REGEX_RAW, 0))
			g_unsetenv(*name);
}

bool user_act_as(uid_t uid, GError **error)
{
	struct user user;

	if (geteuid() != 0 || uid == 0)
		return true;
	forget_environment();
	user = user_of(uid);
	return user_become(&user, error);
}

bool user_become_without_groups(const struct user *user, GError **error)
{
	return geteuid() == user->uid || become(user, NULL, error);
}

void child_yield_memory(size_t max_bytes)
{
	FILE *score = fopen("/proc/self/oom_score_adj", "we");

	setrlimit(RLIMIT_DATA, &(struct rlimit){max_bytes, max_bytes});
	if (score) {
		fputs("1000", score);
		fclose(score);
	}
}

void child_yield_time(void)
{
	setpriority(PRIO_PROCESS, 0, LOWEST_NICE);
	syscall(SYS_ioprio_set, IOPRIO_WHO_PROCESS, 0, IOPRIO_LOWEST_BEST_EFFORT);
}

_Noreturn static void run_task(int fd, const struct user *user, child_task *task, const void *data)
{
	g_autoptr(GString) reply = g_string_new(NULL);
	g_autoptr(GError) error = NULL;
	struct reply_head head;

	if (descriptors_keep_only(fd, REPLY_FD) < 0)
		_exit(1);
	umask(027);
	/* The user may trace a program that the task starts, and must not reach our terminal so. */
	if (user) {
		setsid();
		child_yield_memory(CHILD_MEMORY_BYTES);
	}
	head.has_failed = user && !user_become(user, &error);
	prctl(PR_SET_PDEATHSIG, SIGKILL); /* only now, since a change of user clears it */
	head.has_failed = head.has_failed || !task(data, reply, &error);
	if (head.has_failed)
		g_string_assign(reply, error->message);
	head.length = (uint32_t)MIN(reply->len, MAX_REPLY_BYTES);
	g_string_prepend_len(reply, (const char *)&head, sizeof(head));
	_exit(write(REPLY_FD, reply->str, sizeof(head) + head.length) < 0);
}

struct helper {
	pid_t pid;
	int fd;
	bool is_users;
	int64_t deadline_us;
	bool has_died;
};

static bool is_stopped(const struct helper *helper)
{
	siginfo_t info = {0};

	return helper->is_users &&
	       waitid(P_PID, (id_t)helper->pid, &info, WSTOPPED | WNOHANG) == 0 && info.si_pid != 0;
}

static bool read_all(struct helper *helper, void *buffer, size_t size, GError **error)
{
	for (size_t done = 0; done < size;) {
		int64_t left_ms = (helper->deadline_us - g_get_monotonic_time()) / 1000;
		ssize_t length;

		if (poll(&(struct pollfd){.fd = helper->fd, .events = POLLIN}, 1,
			 (int)CLAMP(left_ms, 0, STOP_CHECK_MS)) <= 0) {
			if (left_ms <= STOP_CHECK_MS)
				return fail(error, "no answer came in time");
			if (is_stopped(helper))
				return fail(error, "the job's user has stopped a helper process");
			continue;
		}
		length = read(helper->fd, (char *)buffer + done, size - done);
		helper->has_died = length <= 0;
		if (helper->has_died)
			return fail(error, "a helper process died");
		done += (size_t)length;
	}
	return true;
}

static GString *read_reply(struct helper *helper, GError **error)
{
	g_autoptr(GString) reply = g_string_new(NULL);
	struct reply_head head = {0};

	if (!read_all(helper, &head, sizeof(head), error))
		return NULL;
	g_string_set_size(reply, MIN(head.length, MAX_REPLY_BYTES));
	if (!read_all(helper, reply->str, reply->len, error))
		return NULL;
	if (!head.has_failed)
		return g_steal_pointer(&reply);
	fail(error, "%.1000s", reply->str);
	return NULL;
}

/* Returns its wait status. A process that is stuck in a file system may not die, even of SIGKILL.
 */
static int reap(pid_t child)
{
	int status = 0;

	kill(child, SIGKILL);
	for (unsigned long pause_us = 100;
	     pause_us < LONGEST_REAP_PAUSE_US && waitpid(child, &status, WNOHANG) == 0;
	     pause_us += pause_us / 2)
		g_usleep(pause_us);
	return status;
}

static GString *run_helper(const struct user *user, int64_t deadline_us, child_task *task,
			   const void *data, bool *was_killed, GError **error)
{
	struct helper helper = {.is_users = user != NULL, .deadline_us = deadline_us};
	GString *reply = NULL;
	int ends[2];

	*was_killed = false;
	if (pipe2(ends, O_CLOEXEC) < 0) {
		fail(error, "cannot make a pipe: %m");
		return NULL;
	}
	helper.fd = ends[0];
	helper.pid = fork();
	if (helper.pid == 0)
		run_task(ends[1], user, task, data);
	if (helper.pid < 0)
		fail(error, "cannot start a helper process: %m");
	close(ends[1]);
	if (helper.pid > 0) {
		int status;

		reply = read_reply(&helper, error);
		status = reap(helper.pid);
		*was_killed = helper.has_died && WIFSIGNALED(status) &&
			      (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM);
	}
	close(ends[0]);
	return reply;
}

GString *child_call(const struct user *user, int timeout_s, child_task *task, const void *data,
		    GError **error)
{
	int64_t deadline_us = g_get_monotonic_time() + (int64_t)timeout_s * G_USEC_PER_SEC;

	for (int runs = 1;; runs++) {
		bool was_killed;
		GString *reply = run_helper(user, deadline_us, task, data, &was_killed, error);

		if (!user || !was_killed || runs == MAX_RUNS_IF_KILLED)
			return reply;
		g_clear_error(error);
		sleep(1);
	}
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
