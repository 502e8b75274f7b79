#include "reporter/pipeline/node/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "common/spool.h"
#include "reporter/pipeline/node/pack.h"
#include "reporter/pipeline/node/stamp.h"
#include "reporter/pipeline/node/suspension.h"

enum {
	LAST_SWEEP_S = 2,
	/* The kernel reports a close just before it drops the file's lock, and the dying process
	 * may lose its CPU in between. A host's watcher looks at every file again soon anyway. */
	SPOOL_LOCK_RETRIES = 1000,
	HOST_LOCK_RETRIES = 10,
	LOCK_RETRY_US = 1000,
	POLL_MS = 1000,	    /* where there is no inotify to be had */
	BEATS_PER_AGE = 50, /* signs of life grow rarer, but stay within 2% of the time */
};

static int listen_to(const char *directory)
{
	int fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);

	if (fd >= 0 && inotify_add_watch(fd, directory, IN_CLOSE_WRITE | IN_CREATE) < 0) {
		close(fd);
		return -1;
	}
	return fd;
}

/* RETRIES is how many are left for the whole batch of events, as a sign of life is a close too. */
static bool stamp_closed(const char *directory, const char *name, int *retries)
{
	enum stamp_outcome outcome = stamp_file(directory, name, false);

	for (; outcome == STAMP_ALIVE && *retries > 0; --*retries) {
		g_usleep(LOCK_RETRY_US);
		outcome = stamp_file(directory, name, false);
	}
	return outcome != STAMP_FAILED;
}

/* Returns false if the directory is gone or cannot be written, and we are of no more use. */
static bool stamp_as_told(const char *directory, int events_fd, int retries)
{
	char buffer[16384] __attribute__((aligned(__alignof__(struct inotify_event))));
	ssize_t length = read(events_fd, buffer, sizeof(buffer));

	for (ssize_t at = 0; at < length;) {
		const struct inotify_event *event = (const struct inotify_event *)(buffer + at);

		if (event->mask & IN_IGNORED)
			return false;
		if (event->mask & IN_Q_OVERFLOW)
			stamp_directory(directory, false);
		if (event->len && (event->mask & IN_CLOSE_WRITE) &&
		    !stamp_closed(directory, event->name, &retries))
			return false;
		at += (ssize_t)(sizeof(*event) + event->len);
	}
	return true;
}

enum awakening {
	AWAKENING_TIMEOUT,
	AWAKENING_CHANGE,
	AWAKENING_USELESS,
};

/* Sleeps until the directory changes, or for TIMEOUT_MS unless that is -1, and stamps the files of
 * the ranks that have ended. */
static enum awakening await_change(const char *directory, int events_fd, int timeout_ms,
				   int retries)
{
	int ready = poll(&(struct pollfd){.fd = events_fd, .events = POLLIN}, 1,
			 events_fd < 0 ? POLL_MS : timeout_ms);

	if (events_fd < 0)
		stamp_directory(directory, false);
	else if (ready <= 0)
		return AWAKENING_TIMEOUT;
	else if (!stamp_as_told(directory, events_fd, retries))
		return AWAKENING_USELESS;
	return AWAKENING_CHANGE;
}

_Noreturn static void await_owner(const char *directory, int owner_fd)
{
	sigset_t timer;
	char byte;

	while (read(owner_fd, &byte, 1) < 0 && errno == EINTR)
		;
	/* Whatever the job has put into the directory, its step must be able to end. */
	sigemptyset(&timer);
	sigaddset(&timer, SIGALRM);
	signal(SIGALRM, SIG_IGN); /* discards one that the job has sent */
	signal(SIGALRM, SIG_DFL);
	pthread_sigmask(SIG_UNBLOCK, &timer, NULL);
	alarm(LAST_SWEEP_S);
	stamp_directory(directory, false);
	_exit(write(owner_fd, ".", 1) != 1);
}

/* A user may have few inotify instances, and the job may need some. */
static void *work_in_turn(void *directory)
{
	g_autofree char *lock_path = g_build_filename(directory, SPOOL_WATCHER_NAME, NULL);
	int lock_fd = open(lock_path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
	struct suspension_watch *suspensions;
	int events_fd;

	if (lock_fd < 0 || flock(lock_fd, LOCK_EX) < 0)
		return NULL;
	events_fd = listen_to(directory);
	stamp_directory(directory, false);
	suspensions = suspension_watch_new(directory);
	for (enum awakening cause = AWAKENING_CHANGE; cause != AWAKENING_USELESS;) {
		if (cause == AWAKENING_CHANGE) {
			pack_directory(directory);
			suspension_watch_note_change(suspensions);
		}
		cause = await_change(directory, events_fd, suspension_watch_look(suspensions),
				     SPOOL_LOCK_RETRIES);
	}
	return NULL;
}

void watch_spool(const char *directory, int owner_fd)
{
	/* Under a limit on processes, the last sweep is all that there is. */
	g_thread_try_new("watcher", work_in_turn, (void *)directory, NULL);
	await_owner(directory, owner_fd);
}

/* A rank that starts while we hold the lock starts no watcher, so we look again after letting go.
 */
static bool is_still_needed(const char *directory, int lock_fd)
{
	flock(lock_fd, LOCK_UN);
	return stamp_directory(directory, false) > 0 && flock(lock_fd, LOCK_EX | LOCK_NB) == 0;
}

void watch_host(const char *directory, int lock_fd)
{
	int64_t start_ms = g_get_monotonic_time() / 1000;
	int64_t beat_ms = start_ms;
	int events_fd = listen_to(directory);

	for (;;) {
		int64_t now_ms = g_get_monotonic_time() / 1000;
		bool beats = now_ms >= beat_ms;

		if (beats)
			beat_ms = now_ms + MAX(POLL_MS, (now_ms - start_ms) / BEATS_PER_AGE);
		if (stamp_directory(directory, beats) == 0 && !is_still_needed(directory, lock_fd))
			return;
		if (await_change(directory, events_fd, (int)(beat_ms - now_ms),
				 HOST_LOCK_RETRIES) == AWAKENING_USELESS)
			return;
	}
}
