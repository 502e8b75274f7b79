#include "reporter/pipeline/job/lease.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "reporter/util/child.h"
#include "reporter/util/error.h"
#include "reporter/util/files.h"

#define PREFIX "lock."

enum {
	SLOT_S = LEASE_EXPIRY_S / 2,
	RENEWAL_MS = 2000,
	STORE_TIMEOUT_S = 60,
};

struct holder {
	const struct stored_job *job;
	char name[40]; /* unique to this holder; the target of its links */
};

static char *slot_path(const struct holder *holder, int64_t slot)
{
	g_autofree char *name = g_strdup_printf(PREFIX "%" PRId64, slot);

	return store_path(holder->job, name);
}

static bool is_ours(const struct holder *holder, const char *path)
{
	g_autofree char *target = g_file_read_link(path, NULL);

	return g_strcmp0(target, holder->name) == 0;
}

/* The link may be ours already, from a child that was killed. If the store is too full even for a
 * link, the slot counts as ours: it is better that two processes merge the job than none. */
static bool take_slot(const struct holder *holder, int64_t slot)
{
	g_autofree char *path = slot_path(holder, slot);

	return symlink(holder->name, path) == 0 || errno != EEXIST || is_ours(holder, path);
}

static void release_slots_before(const struct holder *holder, int64_t first_kept)
{
	g_autofree char *directory = store_path(holder->job, NULL);
	g_autoptr(GPtrArray) names = files_list(directory, PREFIX, NULL);

	for (unsigned i = 0; names && i < names->len; i++) {
		int64_t slot = g_ascii_strtoll((char *)names->pdata[i] + strlen(PREFIX), NULL, 10);
		g_autofree char *path = slot_path(holder, slot);

		if (slot < first_kept && is_ours(holder, path))
			unlink(path);
	}
}

static bool release_as_user(const void *holder, GString *reply, GError **error)
{
	release_slots_before(holder, INT64_MAX);
	return true;
}

/* The reply is empty if another process holds the lease. */
static bool take_as_user(const void *holder, GString *reply, GError **error)
{
	int64_t slot = time(NULL) / SLOT_S;

	if (!take_slot(holder, slot))
		return true;
	if (!take_slot(holder, slot + 1))
		return release_as_user(holder, reply, error);
	g_string_assign(reply, "taken");
	return true;
}

static bool renew_as_user(const void *holder, GString *reply, GError **error)
{
	int64_t slot = time(NULL) / SLOT_S;

	take_slot(holder, slot);
	take_slot(holder, slot + 1);
	release_slots_before(holder, slot - 1);
	return true;
}

_Noreturn static void renew_until_closed(const struct holder *holder, const struct user *user,
					 int fd)
{
	while (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, RENEWAL_MS) <= 0)
		child_run(user, STORE_TIMEOUT_S, renew_as_user, holder, NULL);
	child_run(user, STORE_TIMEOUT_S, release_as_user, holder, NULL);
	_exit(0);
}

bool lease_take(struct lease *lease, const struct stored_job *job, const struct user *user,
		GError **error)
{
	struct holder holder = {.job = job};
	g_autoptr(GString) reply = NULL;

	/* The name is not random, since forked workers would draw the same numbers. */
	g_snprintf(holder.name, sizeof(holder.name), "%08x.%d.%" PRIx64,
		   g_str_hash(g_get_host_name()), (int)getpid(), (uint64_t)g_get_real_time());
	reply = child_call(user, STORE_TIMEOUT_S, take_as_user, &holder, error);
	if (!reply)
		return false;
	if (reply->len == 0)
		return busy(error, "another process is finishing it");
	lease->renewer = child_fork(PIPE_TO_CHILD, &lease->fd, error);
	if (lease->renewer == 0)
		renew_until_closed(&holder, user, lease->fd);
	return lease->renewer > 0;
}

void lease_release(struct lease *lease)
{
	close(lease->fd);
	waitpid(lease->renewer, NULL, 0);
}
