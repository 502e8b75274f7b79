#include "reporter/pipeline/node/process.h"

#include <glib.h>

#include "common/cgroup.h"
#include "common/name_list.h"
#include "common/process_stat.h"

static uint64_t own_pid_namespace(void)
{
	static struct stat found;

	if (!found.st_ino)
		stat("/proc/self/ns/pid", &found);
	return found.st_ino;
}

char process_state(const struct rank_head *head)
{
	g_autofree char *path = g_strdup_printf("/proc/%u/stat", head->process.pid);
	g_autofree char *text = NULL;
	struct process_stat found;

	if (!rank_process_of(&head->header) || head->process.pid_namespace != own_pid_namespace() ||
	    !g_file_get_contents(path, &text, NULL, NULL))
		return 0;
	found = process_stat_parse(text);
	if (found.start_time != head->process.start_time || strchr("ZX", found.state))
		return 0;
	return found.state;
}

char *process_freezer_path(const struct rank_head *head)
{
	struct cgroup cgroups[CGROUP_MAX_HIERARCHIES];
	int count = cgroup_read((pid_t)head->process.pid, cgroups);
	char path[PATH_MAX];

	/* A host may have both cgroup v1 and v2, and Slurm then uses v1. */
	for (int i = 0; i < count; i++)
		if (name_list_has(cgroups[i].controllers, "freezer") &&
		    cgroup_file(&cgroups[i], "freezer.state", path, sizeof(path)))
			return g_strdup(path);
	for (int i = 0; i < count; i++)
		if (!cgroups[i].controllers[0] &&
		    cgroup_file(&cgroups[i], "cgroup.events", path, sizeof(path)))
			return g_strdup(path);
	return NULL;
}

bool process_freezer_is_frozen(const char *freezer_path)
{
	g_autofree char *text = NULL;

	return freezer_path && g_file_get_contents(freezer_path, &text, NULL, NULL) &&
	       (strstr(text, "FROZEN") || strstr(text, "frozen 1"));
}
