#include "reporter/commands/supervise.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "reporter/util/log.h"

enum {
	STATUS_CANNOT_RUN = 126,
	STATUS_NOT_FOUND = 127,
	CHECK_PERIOD_NS = 100000000,
	KILL_AFTER_US = 10000000
};

static const int forwarded[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

static int await_child(pid_t child, const sigset_t *awaited, supervise_check *check, void *data)
{
	const struct timespec period = {.tv_nsec = CHECK_PERIOD_NS};
	int64_t kill_us = 0;
	int status = 0;

	while (waitpid(child, &status, WNOHANG) == 0) {
		siginfo_t info;
		int number = sigtimedwait(awaited, &info, check ? &period : NULL);

		/* A signal from the terminal has reached the command by itself. */
		if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL &&
		    info.si_pid != child)
			kill(child, number);
		if (check && check(data) && !kill_us) {
			kill(child, SIGTERM);
			kill_us = g_get_monotonic_time() + KILL_AFTER_US;
		}
		if (kill_us && g_get_monotonic_time() > kill_us)
			kill(child, SIGKILL);
	}
	if (check)
		check(data);
	return status;
}

int supervise(char *const command[], char *const environment[], supervise_check *check, void *data)
{
	sighandler_t on_child = signal(SIGCHLD, SIG_DFL); /* if ignored, there would be no status */
	sigset_t awaited;
	sigset_t original;
	pid_t child;

	sigemptyset(&awaited);
	sigaddset(&awaited, SIGCHLD);
	for (size_t i = 0; i < G_N_ELEMENTS(forwarded); i++)
		sigaddset(&awaited, forwarded[i]);
	sigprocmask(SIG_BLOCK, &awaited, &original);

	/* util/subprocess.h will not do here: the command must inherit every descriptor and signal
	 * disposition that we were given. */
	child = fork();
	if (child == 0) {
		int status;

		signal(SIGCHLD, on_child);
		sigprocmask(SIG_SETMASK, &original, NULL);
		execvpe(command[0], command, environment);
		status = errno == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
		log_note("error: cannot run %s: %m", command[0]);
		_exit(status);
	}
	if (child < 0) {
		log_note("error: cannot start %s: %m", command[0]);
		return W_EXITCODE(STATUS_CANNOT_RUN, 0);
	}
	/* Neither a closed pipe nor `ulimit -f` may replace the command's status with our death. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	return await_child(child, &awaited, check, data);
}

int supervise_mirror_exit(int wait_status)
{
	int number = WTERMSIG(wait_status);
	sigset_t fatal;

	if (!WIFSIGNALED(wait_status))
		return WEXITSTATUS(wait_status);
	setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* ours would overwrite the command's */
	signal(number, SIG_DFL);
	sigemptyset(&fatal);
	sigaddset(&fatal, number);
	sigprocmask(SIG_UNBLOCK, &fatal, NULL);
	raise(number);
	return 128 + number;
}
