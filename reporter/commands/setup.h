/* What the commands start with: their options, and the site's settings. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "common/config.h"
#include "reporter/slurm/client.h"

#define SETUP_NOT_FOR_PEOPLE "this command is started by the profiler itself"

struct command_syntax {
	const char *operands; /* as --help shows them */
	const char *summary;
	const GOptionEntry *options;
	unsigned min_operands;
	unsigned max_operands; /* UINT_MAX for a command line, where the first word ends options */
};

/* Parses ARGUMENTS, and returns the operands, which the caller frees with g_strfreev(). */
char **setup_parse(char **arguments, const struct command_syntax *syntax, GError **error);

/* A job id, a uid or a gid. */
bool setup_parse_id(const char *text, uint32_t *id, GError **error);

/* Reads MPI_PROFILE_CONF, or else the installed config file. */
bool setup_config(struct config *config, GError **error);

/* As setup_config(), but a store must be named; and unless MPI_PROFILE_CONF is set, our line in the
 * plugstack file counts too, as it does for the plugin. CLUSTER, unless NULL, gets the cluster's
 * name, or NULL if that is unknown. */
bool setup_site(struct config *config, const char **cluster, GError **error);

/* The same, for a caller who has asked Slurm already. */
bool setup_cluster_config(struct config *config, const struct cluster *cluster, GError **error);

/* The same, without asking Slurm: the plugstack file is found through this host's slurm.conf. */
bool setup_local_config(struct config *config, GError **error);

/* Has Slurm's commands looked for in the config file's SlurmBinDir. Call it before any is run. */
void setup_slurm_commands(void);
