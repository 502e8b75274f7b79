/* Finds Slurm's commands on this host, and reads its configuration files. Nothing here asks a
 * daemon. The strings that are returned as const are interned by GLib, and so are never freed.
 *
 * "Our plugin" is spank_mpi_profile.so, the SPANK plugin that gives Slurm the option
 * --mpi-profile. */
#pragma once

/* Makes DIRECTORY, the SlurmBinDir of mpi-profile.conf, the first place where
 * installation_command() looks. */
void installation_prefer_bin_dir(const char *directory);

/* Returns the path of the command NAME. It looks in SlurmBinDir, then on $PATH, and then among the
 * commands of the Slurm that we were built against. Returns NAME unchanged if NAME is an absolute
 * path, or if the command is found nowhere. */
const char *installation_command(const char *name);

/* Returns the reason to give the user when Slurm has not answered. If scontrol cannot be found, the
 * reason says that Slurm's commands are missing. In any other case, the reason is the text
 * OTHERWISE. */
const char *installation_why_no_answer(const char *otherwise);

/* Returns the path of slurm.conf, or NULL if no readable one is found. It tries $SLURM_CONF, ../etc
 * from scontrol's directory, /etc/slurm, and the copy that slurmd keeps on a configless cluster. */
const char *installation_slurm_conf(void);

/* Returns the value of KEY in slurm.conf or in a file that slurm.conf includes, up to the value's
 * first space. Returns NULL if KEY is not set, or if there is no slurm.conf. */
const char *installation_setting(const char *key);

/* Returns the path of the plugstack file, which lists the SPANK plugins. SLURM_CONF is the path of
 * slurm.conf, and SETTING the value of its PlugStackConfig, or NULL for Slurm's default. The file
 * need not exist. */
const char *installation_plugstack_path(const char *slurm_conf, const char *setting);

/* The positions of the words on a plugin's line in the plugstack file. */
enum {
	PLUGSTACK_NEED, /* "optional" or "required" */
	PLUGSTACK_PATH,
	PLUGSTACK_WORDS /* the first of the plugin's arguments */
};

/* Returns the words of our plugin's line in the plugstack file whose name is PATH, or in a file
 * that is included from there. There are at least two words, and the caller frees them with
 * g_strfreev(). Returns NULL if no readable file has such a line. */
char **installation_plugin_line(const char *path);
