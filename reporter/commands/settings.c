#include "reporter/commands/settings.h"

#include "reporter/slurm/client.h"
#include "reporter/slurm/installation.h"
#include "reporter/util/error.h"

static const char *named_config(void)
{
	const char *path = g_getenv("MPI_PROFILE_CONF");

	return path && path[0] ? path : NULL;
}

bool settings_load_file(struct config *config, char **words, GError **error)
{
	int count = words ? (int)g_strv_length(words) : 0;
	struct error_text fault;

	return config_load(config, named_config(), count, words, &fault) == 0 ||
	       fail(error, "%s", fault.text);
}

void settings_apply_slurm_bin_dir(void)
{
	struct config config;

	/* A fault in the config is for the command to report. */
	settings_load_file(&config, NULL, NULL);
	if (config.slurm_bin_dir[0])
		installation_prefer_bin_dir(config.slurm_bin_dir);
}

bool settings_load_with_plugstack(struct config *config, const char *plugstack, GError **error)
{
	g_auto(GStrv) line =
		plugstack && !named_config() ? installation_plugin_line(plugstack) : NULL;
	struct error_text fault;

	return settings_load_file(config, line ? line + PLUGSTACK_WORDS : NULL, error) &&
	       (config_require_store(config, &fault) == 0 || fail(error, "%s", fault.text));
}

bool settings_load_offline(struct config *config, GError **error)
{
	const char *slurm_conf = installation_slurm_conf();
	const char *setting = installation_setting("PlugStackConfig");
	const char *path = slurm_conf ? installation_plugstack_path(slurm_conf, setting) : NULL;

	return settings_load_with_plugstack(config, path, error);
}

bool settings_load(struct config *config, const char **cluster, GError **error)
{
	struct cluster local = cluster || !named_config() ? client_cluster() : (struct cluster){0};

	if (cluster)
		*cluster = local.name;
	return settings_load_with_plugstack(config, local.plugstack_path, error);
}
