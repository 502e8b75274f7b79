/* The environment that makes a task profile itself. LD_PRELOAD loads the interposer, our library
 * that wraps the MPI calls, and the variables below configure it.
 *
 * Our SPANK plugin sets this environment under Slurm, and `mpi-profile run` sets it elsewhere. The
 * plugin unsets a variable whose value would be empty. */
#pragma once

#include "common/job_options.h"

/* The interposer's file must have this name, by which we find it again in LD_PRELOAD. */
#define TASK_ENV_LIBRARY_NAME "libmpi-profile.so"

/* The directory in which each rank creates its rank file, the file that holds its statistics.
 * Without this variable, nothing is recorded. */
#define TASK_ENV_SPOOL "MPI_PROFILE_SPOOL"
/* The job's options, in the canonical form that job_options_parse() gives them. */
#define TASK_ENV_OPTIONS "MPI_PROFILE_OPTS"
/* Set if the job is profiled because of the cluster's Default=on, and has not asked for it. */
#define TASK_ENV_BY_DEFAULT "MPI_PROFILE_BY_DEFAULT"
/* The value of ExcludePrograms in the cluster's config. */
#define TASK_ENV_EXCLUDED "MPI_PROFILE_EXCLUDED"
/* The value of DenyOptions in the cluster's config. */
#define TASK_ENV_DENIED "MPI_PROFILE_DENIED"
/* Set if the cluster's config has RecordCommands=off. */
#define TASK_ENV_NO_COMMANDS "MPI_PROFILE_NO_COMMANDS"
/* The path of the program `mpi-profile`. Only `mpi-profile run` sets this variable, when several
 * hosts share the directory of rank files. A rank on each host then starts that program as the
 * host's watcher, the process that notes when ranks end. */
#define TASK_ENV_WATCHER "MPI_PROFILE_WATCHER"

/* Checks that the calling user can preload the interposer from the path LIBRARY: the file must be
 * readable and have the right name, and the path must have no space or colon. Returns 0, or -1 with
 * ERROR set. */
int task_env_check_library(const char *library, struct error_text *error);

/* Returns a new value for LD_PRELOAD, made from the old value PRELOAD, which may be NULL. Every
 * copy of the interposer is removed, and LIBRARY is put in front unless it is NULL. The other
 * entries stay exactly as they were. The result is "" if no entry is left, and NULL if memory ran
 * out. The caller frees it with free(). */
char *task_env_preload(const char *preload, const char *library);
