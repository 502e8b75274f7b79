/* The environment that makes a task profile itself. LD_PRELOAD loads the interposer, our library
 * that wraps the MPI calls, and the variables below configure it.
 *
 * The plugin sets this environment under Slurm, and `mpi-profile run` sets it elsewhere. */
#pragma once

#include "common/job_options.h"

/* The interposer's file must have this name, by which we find it again in LD_PRELOAD. */
#define LAUNCH_LIBRARY_NAME "libmpi-profile.so"

/* The directory in which each rank creates its rank file, the file that holds its statistics. */
#define LAUNCH_SPOOL_VARIABLE "MPI_PROFILE_SPOOL"
/* The job's options, in the canonical form that launch_options_parse() gives them. */
#define LAUNCH_OPTIONS_VARIABLE "MPI_PROFILE_OPTS"
/* Set if the job is profiled because of the cluster's Default=on, and has not asked for it. */
#define LAUNCH_DEFAULT_VARIABLE "MPI_PROFILE_BY_DEFAULT"
/* The value of ExcludePrograms in the cluster's config. */
#define LAUNCH_EXCLUDED_VARIABLE "MPI_PROFILE_EXCLUDED"
/* The value of DenyOptions in the cluster's config. */
#define LAUNCH_DENIED_VARIABLE "MPI_PROFILE_DENIED"
/* Set if the cluster's config has RecordCommands=off. */
#define LAUNCH_NO_COMMANDS_VARIABLE "MPI_PROFILE_NO_COMMANDS"
/* The path of `mpi-profile`. Only `run` sets it, when several hosts share the directory of rank
 * files. A rank on each host then starts that program as the host's watcher, the process that notes
 * when ranks end. */
#define LAUNCH_WATCHER_VARIABLE "MPI_PROFILE_WATCHER"

/* Checks that the calling user can preload the interposer from the path LIBRARY: the file must be
 * readable and have the right name, and the path must have no space or colon. Returns 0, or -1 with
 * ERROR set. */
int launch_library_check(const char *library, struct message *error);

/* Returns a new value for LD_PRELOAD, made from the old value PRELOAD, which may be NULL. Every
 * copy of the interposer is removed, and LIBRARY is put in front unless it is NULL. The other
 * entries stay exactly as they were. The caller frees the result, which is NULL if memory ran out.
 */
char *launch_preload(const char *preload, const char *library);
