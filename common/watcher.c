#include "common/watcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

enum {
	STOP_TIMEOUT_MS = 2000
};

void watcher_start(struct watcher *watcher)
{
	char uid[16];
	char gid[16];
	const char *fixed[] = {watcher->reporter, "watch", watcher->directory, uid, gid};
	size_t word_count = 0;
	char **arguments;

	snprintf(uid, sizeof(uid), "%u", watcher->uid);
	snprintf(gid, sizeof(gid), "%u", watcher->gid);
	while (watcher->job_words && watcher->job_words[word_count])
		word_count++;
	watcher->process.fd = -1;
	arguments = detach_arguments(fixed, sizeof(fixed) / sizeof(*fixed), word_count,
				     watcher->job_words);
	if (!arguments)
		return;
	watcher->process = detach_start(arguments, watcher->environment, true, watcher->exits);
	free(arguments);
}

/* Shutting the socket down asks the watcher to finish, which it confirms with one byte. Returns
 * false if the watcher was never started, or has died without confirming. */
static bool stop_process(struct detached process)
{
	char reply[8];
	bool has_ended;

	if (process.fd < 0)
		return false;
	shutdown(process.fd, SHUT_WR);
	has_ended = detach_await(process.fd, STOP_TIMEOUT_MS, reply, sizeof(reply));
	detach_kill(process); /* its user may have sent it SIGSTOP */
	return reply[0] || !has_ended;
}

void watcher_stop(struct watcher *watcher)
{
	if (stop_process(watcher->process))
		return;
	/* The watcher may have been killed along with the ranks, as by `pkill -u`. A new one
	 * records the ends that the first had no time for. */
	watcher_start(watcher);
	stop_process(watcher->process);
}
