/* Slurm's settings and ours. */
#include <pwd.h>
#include <string.h>

#include "reporter/check/checkup.h"
#include "reporter/commands/setup.h"
#include "reporter/slurm/installation.h"

enum {
	EPILOG_PATIENCE_S = 5 /* the plugin's */
};

static void check_slurm(struct checkup *checkup)
{
	const struct cluster *cluster = &checkup->cluster;

	if (!cluster->name)
		checkup_fail(checkup, "slurm", "`scontrol show config` gets no answer; %s",
			     installation_why_no_answer("see that slurmctld and munge run"));
	else if (cluster->epilog_timeout_s > 0 && cluster->epilog_timeout_s <= EPILOG_PATIENCE_S)
		checkup_fail(
			checkup, "slurm",
			"an epilog may take only %u s, so a slow store would drain nodes; raise "
			"PrologEpilogTimeout well above %d",
			cluster->epilog_timeout_s, EPILOG_PATIENCE_S);
	else
		checkup_pass(checkup, "slurm", "the controller of cluster %s answers",
			     cluster->name);
}

static bool matches_any(const char *pattern, char **names)
{
	for (; *names; names++)
		if (names_match(pattern, *names))
			return true;
	return false;
}

/* A slip in a name would leave jobs unprofiled in silence. QUESTION lists the names that exist. */
static void check_names(struct checkup *checkup, const char *key, const char *list,
			const char *const question[])
{
	g_auto(GStrv) patterns = g_strsplit(list, ",", -1);
	g_auto(GStrv) names = list[0] ? client_ask(question) : NULL;

	for (char **pattern = patterns; names && *names && *pattern; pattern++)
		if (!matches_any(*pattern, names))
			checkup_warn(checkup, "config", "Slurm has no '%s'; correct it in %s",
				     *pattern, key);
}

static void check_users(struct checkup *checkup)
{
	g_auto(GStrv) names = g_strsplit(checkup->config.users, ",", -1);

	for (char **name = names; *name; name++) {
		g_autofree char *lower = g_ascii_strdown(*name, -1);

		if (!strpbrk(*name, "*?[") && !g_ascii_isdigit(**name) && !getpwnam(*name) &&
		    !getpwnam(lower))
			checkup_warn(checkup, "config",
				     "there is no user '%s'; correct it in Users", *name);
	}
}

static void check_policy(struct checkup *checkup)
{
	const struct config *config = &checkup->config;
	bool is_narrowed = config->partitions[0] || config->accounts[0] || config->users[0] ||
			   config->min_nodes > 1;

	checkup_pass(checkup, "config", "%s profiled",
		     !config->default_on ? "only jobs that ask are"
		     : is_narrowed	 ? "by default, some jobs are"
					 : "by default, all jobs are");
	if (is_narrowed && !config->default_on)
		checkup_warn(
			checkup, "config",
			"Partitions, Accounts, Users and MinNodes have no effect; add Default=on");
	if (checkup->node)
		return;
	check_names(checkup, "Partitions", config->partitions,
		    (const char *[]){"sinfo", "--noheader", "--all", "--format=%R", NULL});
	check_names(
		checkup, "Accounts", config->accounts,
		(const char *[]){"sacctmgr", "-nP", "list", "accounts", "format=account", NULL});
	check_users(checkup);
}

void checkup_settings(struct checkup *checkup)
{
	g_autoptr(GError) error = NULL;

	checkup->cluster = client_cluster();
	check_slurm(checkup);
	if (setup_cluster_config(&checkup->config, &checkup->cluster, &error))
		check_policy(checkup);
	else
		checkup_fail(checkup, "config", "%s. Until then, jobs run unprofiled",
			     error->message);
	checkup_guard(checkup, "config", checkup->config.path);
}
