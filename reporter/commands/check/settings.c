/* Checks Slurm's settings and ours. */
#include <pwd.h>
#include <string.h>

#include "reporter/commands/check/checks.h"
#include "reporter/commands/settings.h"
#include "reporter/slurm/installation.h"

enum {
	EPILOG_TIMEOUT_S = 5 /* how long the plugin's epilog waits for the reporter */
};

static void check_slurm(struct checks *checks)
{
	const struct cluster *cluster = &checks->cluster;

	if (!cluster->name)
		check_fail(checks, "slurm", "`scontrol show config` gets no answer; %s",
			   installation_why_no_answer("see that slurmctld and munge run"));
	else if (cluster->epilog_timeout_s > 0 && cluster->epilog_timeout_s <= EPILOG_TIMEOUT_S)
		check_fail(checks, "slurm",
			   "an epilog may take only %u s, so a slow store would drain nodes; raise "
			   "PrologEpilogTimeout well above %d",
			   cluster->epilog_timeout_s, EPILOG_TIMEOUT_S);
	else
		check_pass(checks, "slurm", "the controller of cluster %s answers", cluster->name);
}

static bool matches_any(const char *pattern, char **names)
{
	for (; *names; names++)
		if (name_list_has(pattern, *names))
			return true;
	return false;
}

/* A typing mistake in a name would silently leave jobs unprofiled. COMMAND prints the names that
 * exist. */
static void check_names(struct checks *checks, const char *key, const char *list,
			const char *const command[])
{
	g_auto(GStrv) patterns = g_strsplit(list, ",", -1);
	g_auto(GStrv) names = list[0] ? client_ask(command) : NULL;

	for (char **pattern = patterns; names && *names && *pattern; pattern++)
		if (!matches_any(*pattern, names))
			check_warn(checks, "config", "Slurm has no '%s'; correct it in %s",
				   *pattern, key);
}

static void check_users(struct checks *checks)
{
	g_auto(GStrv) names = g_strsplit(checks->config.users, ",", -1);

	for (char **name = names; *name; name++) {
		g_autofree char *lower = g_ascii_strdown(*name, -1);

		if (!strpbrk(*name, "*?[") && !g_ascii_isdigit(**name) && !getpwnam(*name) &&
		    !getpwnam(lower))
			check_warn(checks, "config", "there is no user '%s'; correct it in Users",
				   *name);
	}
}

static void check_policy(struct checks *checks)
{
	const struct config *config = &checks->config;
	bool is_narrowed = config->partitions[0] || config->accounts[0] || config->users[0] ||
			   config->min_nodes > 1;

	check_pass(checks, "config", "%s profiled",
		   !config->default_on ? "only jobs that ask are"
		   : is_narrowed       ? "by default, some jobs are"
				       : "by default, all jobs are");
	if (is_narrowed && !config->default_on)
		check_warn(
			checks, "config",
			"Partitions, Accounts, Users and MinNodes have no effect; add Default=on");
	if (checks->node)
		return;
	check_names(checks, "Partitions", config->partitions,
		    (const char *[]){"sinfo", "--noheader", "--all", "--format=%R", NULL});
	check_names(
		checks, "Accounts", config->accounts,
		(const char *[]){"sacctmgr", "-nP", "list", "accounts", "format=account", NULL});
	check_users(checks);
}

void check_settings(struct checks *checks)
{
	g_autoptr(GError) error = NULL;

	checks->cluster = client_cluster();
	check_slurm(checks);
	if (settings_load_with_plugstack(&checks->config, checks->cluster.plugstack_path, &error))
		check_policy(checks);
	else
		check_fail(checks, "config", "%s. Until then, jobs run unprofiled", error->message);
	check_permissions(checks, "config", checks->config.path);
}
