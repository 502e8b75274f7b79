#include "common/watcher.h"

#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
	TIMEOUT_MS = 2000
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

/* Returns false if the watcher turns out to be dead. */
static bool dismiss(struct detached process)
{
	char said[8];
	bool has_ended;

	if (process.fd < 0)
		return false;
	shutdown(process.fd, SHUT_WR);
	has_ended = detach_await(process.fd, TIMEOUT_MS, said, sizeof(said));
	detach_kill(process); /* its user may have stopped it */
	return said[0] || !has_ended;
}

void watcher_stop(struct watcher *watcher)
{
	if (dismiss(watcher->process))
		return;
	/* It may have been killed along with the ranks, as by `pkill -u`. A new one stamps what
	 * that had no time for. */
	watcher_start(watcher);
	dismiss(watcher->process);
}
