#include "reporter/util/user.h"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include "reporter/util/error.h"

enum {
	NOBODY = 65534
};

struct user user_of(uid_t uid)
{
	const struct passwd *entry = getpwuid(uid);

	return (struct user){.uid = uid, .gid = entry ? entry->pw_gid : NOBODY};
}

struct user user_unprivileged(void)
{
	return user_of(geteuid() == 0 ? NOBODY : geteuid());
}

static bool become(const struct user *user, const char *name, GError **error)
{
	if ((name ? initgroups(name, user->gid) : setgroups(user->group_count, user->groups)) < 0 ||
	    setresgid(user->gid, user->gid, user->gid) < 0 ||
	    setresuid(user->uid, user->uid, user->uid) < 0)
		return fail(error, "cannot become user %u: %m", user->uid);
	return true;
}

bool user_become(const struct user *user, GError **error)
{
	const struct passwd *entry;

	if (geteuid() == user->uid)
		return true;
	/* A supplementary group may be what lets the user read the job's program. */
	entry = user->group_count ? NULL : getpwuid(user->uid);
	return become(user, entry ? entry->pw_name : NULL, error);
}

void user_clear_environment(void)
{
	g_auto(GStrv) names = g_listenv();

	for (char **name = names; *name; name++)
		if (!g_regex_match_simple("^(PATH|LD_LIBRARY_PATH|TERM|TZ|LANG|LC_\\w+|SLURM_("
					  "CONF\\w*|SACK_SOCKET))$",
					  *name, G_REGEX_RAW, 0))
			g_unsetenv(*name);
}

bool user_drop_root(uid_t uid, GError **error)
{
	struct user user;

	if (geteuid() != 0 || uid == 0)
		return true;
	user_clear_environment();
	user = user_of(uid);
	return user_become(&user, error);
}

bool user_become_without_lookup(const struct user *user, GError **error)
{
	return geteuid() == user->uid || become(user, NULL, error);
}
