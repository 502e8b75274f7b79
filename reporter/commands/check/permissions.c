/* Checks that only root can change a file that root trusts. */
#include <string.h>
#include <sys/stat.h>

#include "reporter/commands/check/checks.h"

enum {
	MAX_PATHS = 1024 /* links may form a loop */
};

/* In a sticky directory, others cannot replace an entry that is not theirs, and its owner is
 * checked. */
static bool check_entry(struct checks *checks, const char *topic, const char *path,
			const char *entry, const struct stat *found)
{
	bool mode_matters = !S_ISLNK(found->st_mode) &&
			    !(S_ISDIR(found->st_mode) && (found->st_mode & S_ISVTX));
	g_autofree char *consequence = strcmp(entry, path) == 0
					       ? g_strdup("")
					       : g_strconcat(", and so replace ", path, NULL);

	if (mode_matters && (found->st_mode & S_IWOTH))
		check_fail(checks, topic, "every user may write to %s%s; run chmod o-w on it",
			   entry, consequence);
	else if (mode_matters && (found->st_mode & S_IWGRP))
		check_fail(checks, topic, "group %u may write to %s%s; run chmod g-w on it",
			   found->st_gid, entry, consequence);
	else if (found->st_uid != 0 && found->st_uid != checks->cluster.slurmd_uid)
		check_fail(checks, topic, "user %u may change %s%s; run chown root on it",
			   found->st_uid, entry, consequence);
	else
		return true;
	return false;
}

/* Every directory above PATH is checked too, and every directory above the target of a symbolic
 * link on the way. */
bool check_permissions(struct checks *checks, const char *topic, const char *path)
{
	g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *here = g_get_current_dir();

	g_ptr_array_add(entries, g_path_is_absolute(path) ? g_strdup(path)
							  : g_build_filename(here, path, NULL));
	for (unsigned i = 0; i < MIN(entries->len, MAX_PATHS); i++) {
		const char *entry = entries->pdata[i];
		g_autofree char *parent = g_path_get_dirname(entry);
		g_autofree char *target = g_file_read_link(entry, NULL);
		struct stat found;

		if (lstat(entry, &found) == 0 && !check_entry(checks, topic, path, entry, &found))
			return false;
		if (target)
			g_ptr_array_add(entries,
					g_build_filename(g_path_is_absolute(target) ? "/" : parent,
							 target, NULL));
		if (strcmp(parent, entry) != 0)
			g_ptr_array_add(entries, g_steal_pointer(&parent));
	}
	return true;
}
