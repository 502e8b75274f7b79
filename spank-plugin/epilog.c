/* A crash or a timeout in an epilog drains the node. So the work is done by the reporter, in a
 * process that Slurm neither waits for nor kills, and we only listen to it for a while. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "common/config.h"
#include "common/descriptors.h"
#include "common/spool.h"
#include "spank-plugin/contexts.h"

enum {
	PATIENCE_MS = 5000,
	FIXED_ARGUMENTS = 6
};

static char *variable_or(const char *name, char *fallback)
{
	char *value = getenv(name);

	return value && value[0] ? value : fallback;
}

static void exec_reporter(char *reporter, uint32_t job_id, int word_count, char *words[])
{
	char job[16];
	char slurm_conf[PATH_MAX + 16];
	char *fixed[FIXED_ARGUMENTS] = {
		reporter,
		"epilog",
		variable_or("SLURM_CLUSTER_NAME", "cluster"),
		variable_or("SLURMD_NODENAME", "node"),
		job,
		variable_or("SLURM_HET_JOB_ID", job),
	};
	/* The epilog's own environment holds variables that the user chose. */
	char *environment[] = {getenv("SLURM_CONF") ? slurm_conf : NULL, NULL};
	char **arguments = calloc(FIXED_ARGUMENTS + word_count + 1, sizeof(*arguments));
	sigset_t none;

	snprintf(job, sizeof(job), "%u", job_id);
	snprintf(slurm_conf, sizeof(slurm_conf), "SLURM_CONF=%s", variable_or("SLURM_CONF", ""));
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	if (arguments && chdir("/") == 0) {
		memcpy(arguments, fixed, sizeof(fixed));
		for (int i = 0; i < word_count; i++)
			arguments[FIXED_ARGUMENTS + i] = words[i];
		execve(reporter, arguments, environment);
	}
	dprintf(STDERR_FILENO, "mpi-profile: cannot run %s: %m\n", reporter);
}

/* Returns the read end of the reporter's standard error, or -1. */
static int start_reporter(char *reporter, uint32_t job_id, int word_count, char *words[])
{
	int ends[2];
	pid_t child;

	if (pipe2(ends, O_CLOEXEC) < 0)
		return -1;
	child = fork();
	if (child == 0) {
		/* Slurm kills the epilog's process group, and waits until its output is closed. */
		if (setsid() >= 0 && descriptors_keep_only(ends[1], STDERR_FILENO) == 0 &&
		    fork() == 0)
			exec_reporter(reporter, job_id, word_count, words);
		_exit(0);
	}
	close(ends[1]);
	if (child < 0) {
		close(ends[0]);
		return -1;
	}
	while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
		;
	return ends[0];
}

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* The reporter closes its standard error once the node's part is safe. Returns whether it did so
 * in time. What it said goes to slurmd's log. */
static bool await_reporter(int fd)
{
	int64_t deadline_ms = now_ms() + PATIENCE_MS;
	char said[4096] = "";
	size_t length = 0;
	bool closed = false;
	char *rest;

	for (int64_t left_ms; !closed && (left_ms = deadline_ms - now_ms()) > 0;) {
		ssize_t got;

		if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, (int)left_ms) <= 0)
			continue;
		got = read(fd, said + length, sizeof(said) - 1 - length);
		closed = got == 0;
		length += got > 0 ? (size_t)got : 0;
	}
	for (char *line = strtok_r(said, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		slurm_error("%s", line);
	return closed;
}

void epilog_run(spank_t spank, int word_count, char *words[])
{
	static struct config config;
	struct message ignored;
	char job_dir[PATH_MAX + 32];
	uint32_t job_id;
	int fd;

	if (spank_get_item(spank, S_JOB_ID, &job_id) != ESPANK_SUCCESS)
		return;
	/* A faulty config still gives the spool's place; the reporter names the fault. */
	config_load(&config, NULL, word_count, words, &ignored);
	/* The spool decides, not the option: one step may have asked where the job did not. */
	snprintf(job_dir, sizeof(job_dir), "%s/" SPOOL_JOB_FORMAT, config.spool_dir, job_id);
	if (access(job_dir, F_OK) < 0)
		return;
	fd = start_reporter(config.reporter, job_id, word_count, words);
	if (fd < 0) {
		slurm_error("mpi-profile: job %u: cannot start the reporter: %m", job_id);
		return;
	}
	if (!await_reporter(fd))
		slurm_info("mpi-profile: job %u: the reporter goes on in the background", job_id);
	close(fd);
}
