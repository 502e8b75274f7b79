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
	SLOT_S = LEASE_LAPSE_S / 2,
	RENEWAL_MS = 2000,
	STORE_TIMEOUT_S = 60,
};

struct claim {
	const struct stored_job *job;
	char holder[40]; /* what its links point to */
};

static char *slot_path(const struct claim *claim, int64_t slot)
{
	g_autofree char *name = g_strdup_printf(PREFIX "%" PRId64, slot);

	return store_path(claim->job, name);
}

static bool is_ours(const struct claim *claim, const char *path)
{
	g_autofree char *holder = g_file_read_link(path, NULL);

	return g_strcmp0(holder, claim->holder) == 0;
}

/* The link may be there from a helper that was killed. If the store is too full even for a link,
 * two finishers are better than none. */
static bool take_slot(const struct claim *claim, int64_t slot)
{
	g_autofree char *path = slot_path(claim, slot);

	return symlink(claim->holder, path) == 0 || errno != EEXIST || is_ours(claim, path);
}

static void release_slots_before(const struct claim *claim, int64_t first_kept)
{
	g_autofree char *directory = store_path(claim->job, NULL);
	g_autoptr(GPtrArray) names = files_list(directory, PREFIX, NULL);

	for (unsigned i = 0; names && i < names->len; i++) {
		int64_t slot = g_ascii_strtoll((char *)names->pdata[i] + strlen(PREFIX), NULL, 10);
		g_autofree char *path = slot_path(claim, slot);

		if (slot < first_kept && is_ours(claim, path))
			unlink(path);
	}
}

static bool release_as_user(const void *claim, GString *reply, GError **error)
{
	release_slots_before(claim, INT64_MAX);
	return true;
}

static bool take_as_user(const void *claim, GString *reply, GError **error)
{
	int64_t slot = time(NULL) / SLOT_S;

	if (!take_slot(claim, slot))
		return true;
	if (!take_slot(claim, slot + 1))
		return release_as_user(claim, reply, error);
	g_string_assign(reply, "taken");
	return true;
}

static bool renew_as_user(const void *claim, GString *reply, GError **error)
{
	int64_t slot = time(NULL) / SLOT_S;

	take_slot(claim, slot);
	take_slot(claim, slot + 1);
	release_slots_before(claim, slot - 1);
	return true;
}

_Noreturn static void keep(const struct claim *claim, const struct user *user, int fd)
{
	while (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, RENEWAL_MS) <= 0)
		child_run(user, STORE_TIMEOUT_S, renew_as_user, claim, NULL);
	child_run(user, STORE_TIMEOUT_S, release_as_user, claim, NULL);
	_exit(0);
}

bool lease_take(struct lease *lease, const struct stored_job *job, const struct user *user,
		GError **error)
{
	struct claim claim = {.job = job};
	g_autoptr(GString) reply = NULL;

	/* Not at random: forked workers would draw the same numbers. */
	g_snprintf(claim.holder, sizeof(claim.holder), "%08x.%d.%" PRIx64,
		   g_str_hash(g_get_host_name()), (int)getpid(), (uint64_t)g_get_real_time());
	reply = child_call(user, STORE_TIMEOUT_S, take_as_user, &claim, error);
	if (!reply)
		return false;
	if (reply->len == 0)
		return busy(error, "another process is finishing it");
	lease->keeper = child_fork(PIPE_TO_CHILD, &lease->fd, error);
	if (lease->keeper == 0)
		keep(&claim, user, lease->fd);
	return lease->keeper > 0;
}

void lease_release(struct lease *lease)
{
	close(lease->fd);
	waitpid(lease->keeper, NULL, 0);
}
