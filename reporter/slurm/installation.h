/* Finds Slurm's commands on this host, and reads its configuration files. Nothing here asks a
 * daemon. The strings that are returned as const are interned, and are never freed. */
#pragma once

/* Makes DIRECTORY, the config's SlurmBinDir, the first place where installation_command() looks. */
void installation_prefer_bin_dir(const char *directory);

/* Returns the path of the command NAME. It looks in SlurmBinDir, then on the PATH, and then among
 * the commands of the Slurm that we were built against. Returns NAME itself if that is absolute, or
 * is found nowhere. */
const char *installation_command(const char *name);

/* Returns the reason to give the user when Slurm has not answered: that its commands cannot be
 * found if that is so, and else OTHERWISE. */
const char *installation_why_no_answer(const char *otherwise);

/* Returns the path of slurm.conf, or NULL if none of its usual places has a readable one. */
const char *installation_slurm_conf(void);

/* Returns the value of KEY in slurm.conf or in a file that it includes, or NULL if it is not
 * set. */
const char *installation_setting(const char *key);

/* Returns the path of the plugstack file, which lists the SPANK plugins. SLURM_CONF is the path of
 * slurm.conf, and SETTING the value of its PlugStackConfig, or NULL for Slurm's default. */
const char *installation_plugstack_path(const char *slurm_conf, const char *setting);

/* The positions of the words on a plugin's line in the plugstack file. */
enum {
	PLUGSTACK_NEED, /* "optional" or "required" */
	PLUGSTACK_PATH,
	PLUGSTACK_WORDS /* the first of the plugin's arguments */
};

/* Returns the words of our plugin's line in the plugstack file at PATH or in a file that it
 * includes, or NULL if there is no such line. The caller frees them with g_strfreev(). */
char **installation_plugin_line(const char *path);
