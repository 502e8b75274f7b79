#include "reporter/pipeline/node/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "common/spool.h"
#include "reporter/pipeline/node/liveness.h"
#include "reporter/pipeline/node/pack.h"
#include "reporter/pipeline/node/suspension.h"
#include "reporter/pipeline/node/usage_sampling.h"

enum {
	LAST_SWEEP_S = 2,
	/* The kernel reports a close just before it drops the file's lock, and the dying process
	 * may lose its CPU in between. A host's watcher looks at every file again soon anyway. */
	SPOOL_LOCK_RETRIES = 1000,
	HOST_LOCK_RETRIES = 10,
	LOCK_RETRY_US = 1000,
	/* So that the cost does not grow with the ranks of the node. A run that has lasted some
	 * minutes, and is polled once a second, has many samples already. */
	RANKS_PER_POLL = 8,
	RANKS_PER_RARE_POLL = 4,
	POLL_MS = 1000,		 /* the period without inotify, and the minimum for heartbeats */
	HEARTBEATS_PER_AGE = 50, /* heartbeats grow rarer, but stay within 2% of the time */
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

/* RETRIES is shared by the whole batch of events, because our own heartbeat closes a living rank's
 * file too, and would use up the retries of each. */
static bool update_closed_file(const char *directory, const char *name, int *retries)
{
	enum liveness liveness = liveness_update(directory, name, false);

	for (; liveness == LIVENESS_ALIVE && *retries > 0; --*retries) {
		g_usleep(LOCK_RETRY_US);
		liveness = liveness_update(directory, name, false);
	}
	return liveness != LIVENESS_WRITE_FAILED;
}

/* Returns false if the directory is gone or cannot be written, and we are of no more use. */
static bool handle_events(const char *directory, int events_fd, int retries)
{
	char buffer[16384] __attribute__((aligned(__alignof__(struct inotify_event))));
	ssize_t length = read(events_fd, buffer, sizeof(buffer));

	for (ssize_t at = 0; at < length;) {
		const struct inotify_event *event = (const struct inotify_event *)(buffer + at);

		if (event->mask & IN_IGNORED)
			return false;
		if (event->mask & IN_Q_OVERFLOW)
			liveness_update_all(directory, false);
		if (event->len && (event->mask & IN_CLOSE_WRITE) &&
		    !update_closed_file(directory, event->name, &retries))
			return false;
		at += (ssize_t)(sizeof(*event) + event->len);
	}
	return true;
}

/* What the thread that watches a spool is given. */
struct spool_watch {
	const char *directory;
	struct progress_watch progress;
};

enum wakeup {
	WAKEUP_TIMEOUT,
	WAKEUP_CHANGE,
	WAKEUP_GIVE_UP,
};

/* Sleeps until the directory changes, or for TIMEOUT_MS unless that is -1, and updates the files of
 * the ranks that have ended. */
static enum wakeup await_change(const char *directory, int events_fd, int timeout_ms, int retries)
{
	int ready = poll(&(struct pollfd){.fd = events_fd, .events = POLLIN}, 1,
			 events_fd < 0 ? POLL_MS : timeout_ms);

	if (events_fd < 0)
		liveness_update_all(directory, false);
	else if (ready <= 0)
		return WAKEUP_TIMEOUT;
	else if (!handle_events(directory, events_fd, retries))
		return WAKEUP_GIVE_UP;
	return WAKEUP_CHANGE;
}

_Noreturn static void await_shutdown(const char *directory, int control_fd)
{
	sigset_t timer;
	char byte;

	while (read(control_fd, &byte, 1) < 0 && errno == EINTR)
		;
	/* Whatever the job has put into the directory, its step must be able to end. */
	sigemptyset(&timer);
	sigaddset(&timer, SIGALRM);
	signal(SIGALRM, SIG_IGN); /* discards one that the job has sent */
	signal(SIGALRM, SIG_DFL);
	pthread_sigmask(SIG_UNBLOCK, &timer, NULL);
	alarm(LAST_SWEEP_S);
	liveness_update_all(directory, false);
	_exit(write(control_fd, ".", 1) != 1);
}

static unsigned ranks_per_poll(const struct living_ranks *living)
{
	return living_ranks_period_ms(living) >= POLL_MS ? RANKS_PER_RARE_POLL : RANKS_PER_POLL;
}

/* Only the watcher that holds the lock uses inotify, since a user may have few instances, and the
 * job may need some. */
static void *watch_when_locked(void *data)
{
	struct spool_watch *watch = data;
	const char *directory = watch->directory;
	g_autofree char *lock_path = g_build_filename(directory, SPOOL_WATCHER_NAME, NULL);
	int lock_fd = open(lock_path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
	struct living_ranks *living;
	int events_fd;

	if (lock_fd < 0 || flock(lock_fd, LOCK_EX) < 0)
		return NULL;
	events_fd = listen_to(directory);
	liveness_update_all(directory, false);
	living = living_ranks_new(directory);
	for (enum wakeup cause = WAKEUP_CHANGE; cause != WAKEUP_GIVE_UP;) {
		if (cause == WAKEUP_CHANGE) {
			pack_directory(directory);
			living_ranks_note_change(living);
		}
		if (living_ranks_are_due(living)) {
			bool is_suspended = suspension_poll(living);

			if (!is_suspended)
				usage_sampling_poll(living, ranks_per_poll(living));
			progress_poll(&watch->progress, living, is_suspended);
		}
		cause = await_change(directory, events_fd, living_ranks_wait_ms(living),
				     SPOOL_LOCK_RETRIES);
	}
	return NULL;
}

void watch_spool(const char *directory, struct progress_watch progress, int control_fd)
{
	struct spool_watch watch = {directory, progress};

	/* If a limit on processes denies us the thread, only the last sweep updates the files. */
	g_thread_try_new("watcher", watch_when_locked, &watch, NULL);
	await_shutdown(directory, control_fd);
}

/* A rank that starts while we hold the lock starts no watcher, so we look for ranks again after
 * releasing it. */
static bool is_still_needed(const char *directory, int lock_fd)
{
	flock(lock_fd, LOCK_UN);
	return liveness_update_all(directory, false) > 0 && flock(lock_fd, LOCK_EX | LOCK_NB) == 0;
}

void watch_host(const char *directory, int lock_fd)
{
	int64_t start_ms = g_get_monotonic_time() / 1000;
	int64_t heartbeat_ms = start_ms;
	int events_fd = listen_to(directory);
	struct living_ranks *living = living_ranks_new(directory);
	char *no_words[] = {NULL};
	struct progress_watch progress = {.job_words = no_words};

	for (enum wakeup cause = WAKEUP_CHANGE; cause != WAKEUP_GIVE_UP;) {
		int64_t now_ms = g_get_monotonic_time() / 1000;
		bool is_due = now_ms >= heartbeat_ms;

		if (is_due)
			heartbeat_ms =
				now_ms + MAX(POLL_MS, (now_ms - start_ms) / HEARTBEATS_PER_AGE);
		if (is_due || cause == WAKEUP_CHANGE) {
			if (liveness_update_all(directory, is_due) == 0 &&
			    !is_still_needed(directory, lock_fd))
				return;
			living_ranks_note_change(living);
		}
		if (living_ranks_are_due(living))
			progress_poll(&progress, living, suspension_is_in_force(living));
		/* Each write may go to a file server, so the samples come with the heartbeats. */
		if (is_due)
			usage_sampling_poll(living, UINT_MAX);
		cause = await_change(
			directory, events_fd,
			(int)MIN(heartbeat_ms - now_ms, (unsigned)living_ranks_wait_ms(living)),
			HOST_LOCK_RETRIES);
	}
}
