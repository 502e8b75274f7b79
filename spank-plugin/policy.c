/* SPANK has no item for a job's partition, account or size, so they come from the environment that
 * Slurm has given it. A user could change them there, and gain no more than by --mpi-profile or
 * --no-mpi-profile. */
#include "spank-plugin/policy.h"

#include <pwd.h>
#include <stdlib.h>

#include "spank-plugin/job_env.h"

enum {
	MAX_COMPONENTS = 128, /* Slurm's limit */
	MAX_NODES = 1 << 24,
	PASSWD_BYTES = 16384
};

/* Returns Slurm's variable NAME for one component of a heterogeneous job, or NULL. */
static const char *component_variable(spank_t spank, const char *name, int component)
{
	char variable[64];
	const char *value;

	snprintf(variable, sizeof(variable), "%s_HET_GROUP_%d", name, component);
	value = job_env_get(spank, variable);
	/* srun may set only the older spelling. */
	snprintf(variable, sizeof(variable), "%s_PACK_GROUP_%d", name, component);
	return value ? value : job_env_get(spank, variable);
}

/* Returns whether LIST is empty or matches the value of Slurm's variable NAME. A heterogeneous job
 * has a single profile, so the value of its first component decides for all. */
static bool allows(const char *list, spank_t spank, const char *name)
{
	const char *value = list[0] ? component_variable(spank, name, 0) : NULL;

	return !list[0] || name_list_has(list, value ? value : job_env_get(spank, name));
}

static long parse_node_count(const char *text)
{
	long count = text ? strtol(text, NULL, 10) : 0;

	return count > 0 && count < MAX_NODES ? count : 0;
}

long policy_node_count(spank_t spank)
{
	static const char name[] = "SLURM_JOB_NUM_NODES";
	long own = parse_node_count(job_env_get(spank, name));
	long sum = 0;

	for (int i = 0; i < MAX_COMPONENTS && component_variable(spank, name, i); i++)
		sum += parse_node_count(component_variable(spank, name, i));
	return sum > own ? sum : own;
}

uint32_t policy_leader_id(spank_t spank, uint32_t job_id)
{
	static const char name[] = "SLURM_JOB_ID";

	/* A job that was submitted from a heterogeneous job inherits these variables, so they count
	 * only if JOB_ID is among the components. */
	for (int i = 1; i < MAX_COMPONENTS && component_variable(spank, name, 0); i++)
		if (component_variable(spank, name, i) &&
		    strtoul(component_variable(spank, name, i), NULL, 10) == job_id)
			return (uint32_t)strtoul(component_variable(spank, name, 0), NULL, 10);
	return job_id;
}

/* LIST may have user names and numeric uids. */
static bool allows_user(const char *list, spank_t spank)
{
	const char *name = job_env_get(spank, "SLURM_JOB_USER");
	char buffer[PASSWD_BYTES];
	struct passwd entry;
	struct passwd *found = NULL;
	uid_t uid;

	if (!list[0] || name_list_has(list, name))
		return true;
	if (spank_get_item(spank, S_JOB_UID, &uid) != ESPANK_SUCCESS)
		return false;
	snprintf(buffer, sizeof(buffer), "%u", uid);
	if (name_list_has(list, buffer))
		return true;
	/* Only a batch step lacks SLURM_JOB_USER, so a job asks the directory service only once. */
	if (!name)
		getpwuid_r(uid, &entry, buffer, sizeof(buffer), &found);
	return found && name_list_has(list, found->pw_name);
}

bool policy_selects(const struct config *config, spank_t spank)
{
	return config->default_on && allows(config->partitions, spank, "SLURM_JOB_PARTITION") &&
	       allows(config->accounts, spank, "SLURM_JOB_ACCOUNT") &&
	       policy_node_count(spank) >= config->min_nodes && allows_user(config->users, spank);
}

bool policy_excludes_step(const struct config *config, spank_t spank)
{
	char **argv = NULL;
	int count = 0;

	return spank_get_item(spank, S_JOB_ARGV, &count, &argv) == ESPANK_SUCCESS && count > 0 &&
	       argv && argv[0] && name_list_has(config->excluded_programs, basename(argv[0]));
}
