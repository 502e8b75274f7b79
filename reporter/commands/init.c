/* `mpi-profile init`: creates the store, the directory in which all nodes put their profiles. */
#include <grp.h>
#include <stdio.h>
#include <sys/stat.h>

#include "reporter/commands/command_line.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/settings.h"
#include "reporter/store/store.h"
#include "reporter/util/error.h"

static bool find_group(const char *name, gid_t *gid, GError **error)
{
	const struct group *entry = getgrnam(name);
	guint64 number = 0;

	if (!entry && !g_ascii_string_to_unsigned(name, 10, 0, G_MAXUINT32 - 1, &number, NULL))
		return fail(error, "there is no group '%s'", name);
	*gid = entry ? entry->gr_gid : (gid_t)number;
	return true;
}

static void report(const char *store_dir)
{
	struct stat store = {0};
	const struct group *entry = stat(store_dir, &store) == 0 ? getgrgid(store.st_gid) : NULL;

	printf("The store %s is ready. ", store_dir);
	if (entry)
		printf("Group %s may read every profile in it.\n", entry->gr_name);
	else
		printf("Group %u may read every profile in it.\n", store.st_gid);
}

int command_init(char **arguments, GError **error)
{
	g_autofree char *group = NULL;
	const GOptionEntry options[] = {
		OPTION_TEXT("group", 'g', &group, "Let the members of GROUP read every profile",
			    "GROUP"),
		{0},
	};
	const struct command_syntax syntax = {
		.summary = "Create the directory that StoreDir names.",
		.options = options,
		.example = "init --group=support\nCreates the store, and lets the group support "
			   "read all profiles.",
	};
	g_auto(GStrv) operands = command_line_parse(arguments, &syntax, error);
	gid_t gid = (gid_t)-1;
	struct config config;

	if (!operands || (group && !find_group(group, &gid, error)) ||
	    !settings_load(&config, NULL, error) || !store_init(config.store_dir, gid, error))
		return STATUS_ERROR;
	report(config.store_dir);
	return STATUS_SUCCESS;
}
