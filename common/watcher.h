/* Keeping a watcher of a directory of rank files for as long as ranks may run there. */
#pragma once

#include "common/detach.h"

struct watcher {
	const char *reporter;
	char *const *environment;
	const char *directory;
	uid_t uid;
	gid_t gid;
	const struct cgroup_exits *exits; /* NULL to stay in the caller's cgroups */
	struct detached process;	  /* set by watcher_start() */
};

void watcher_start(struct watcher *watcher);

/* Call when the ranks have ended. Returns once their files are stamped, or after a few seconds.
 * Either way, the watcher has ended or been killed. */
void watcher_stop(struct watcher *watcher);
