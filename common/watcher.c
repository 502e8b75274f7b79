#include "common/watcher.h"

#include <stdio.h>
#include <sys/socket.h>

enum {
	STOP_TIMEOUT_MS = 2000
};

void watcher_start(struct watcher *watcher)
{
	char uid[16];
	char gid[16];

	snprintf(uid, sizeof(uid), "%u", watcher->uid);
	snprintf(gid, sizeof(gid), "%u", watcher->gid);
	watcher->process = detach_start((char *[]){(char *)watcher->reporter, "watch",
						   (char *)watcher->directory, uid, gid, NULL},
					watcher->environment, true, watcher->exits);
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
