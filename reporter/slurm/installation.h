/* Slurm's files on this host. Nothing here asks a daemon. Strings are interned. */
#pragma once

/* DIRECTORY, the config's SlurmBinDir, is to be searched for Slurm's commands before any other. */
void installation_prefer_bin_dir(const char *directory);

/* The path of Slurm's command NAME: in that directory, on the PATH, or in the Slurm that we were
 * built against. NAME itself if it is in none of them. */
const char *installation_command(const char *name);

/* Why Slurm has not answered: that its commands are missing, or else OTHERWISE. */
const char *installation_why_no_answer(const char *otherwise);

/* The path of slurm.conf, or NULL. */
const char *installation_slurm_conf(void);

/* The value of KEY in slurm.conf or a file that it includes, or NULL. */
const char *installation_setting(const char *key);

/* The path of the plugstack file, given those of slurm.conf and its PlugStackConfig, which may be
 * NULL. */
const char *installation_plugstack_path(const char *slurm_conf, const char *setting);
