/* Loads the administrator's settings for a command; see mpi-profile.conf(5). They come from the
 * config file, and from the words on our SPANK plugin's line in Slurm's plugstack.conf. Those words
 * override the config file, as they do for the plugin. If the variable MPI_PROFILE_CONF names a
 * config file, that file is read, and the plugstack file is not. The store is the directory of
 * profiles that all nodes share, which the setting StoreDir names.
 *
 * Each loading function returns false with ERROR set on a fault. CONFIG then still holds the
 * defaults and every setting that could be read. */
#pragma once

#include <glib.h>

#include "common/config.h"

/* Loads all the settings, asking slurmctld where the plugstack file is. Fails if the settings name
 * no store. CLUSTER, unless NULL, gets the cluster's name, which is never freed. It is no failure
 * if slurmctld does not answer: the name is then NULL, and only the config file is read. */
bool settings_load(struct config *config, const char **cluster, GError **error);

/* Loads all the settings without asking a daemon: the plugstack file is found through this host's
 * slurm.conf, and is skipped if there is no slurm.conf. Fails if the settings name no store. */
bool settings_load_offline(struct config *config, GError **error);

/* Loads all the settings, given the path of the plugstack file, or NULL to read only the config
 * file. Fails if the settings name no store. */
bool settings_load_with_plugstack(struct config *config, const char *plugstack, GError **error);

/* Loads the config file, and then WORDS, a list of Key=Value overrides that ends with NULL. WORDS
 * may be NULL for none. It ignores the plugstack file, and does not require a store. */
bool settings_load_file(struct config *config, char **words, GError **error);

/* Makes the config file's SlurmBinDir the first place to look for Slurm's commands. Call this
 * function before running any of them. It does nothing if SlurmBinDir is not set, and reports no
 * fault in the config. */
void settings_apply_slurm_bin_dir(void);
