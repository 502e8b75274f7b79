/* The runs (MPI_COMM_WORLDs) for whose stalls this host is responsible, because it has their rank
 * 0, and what `mpi-profile stall` does to their ranks here. A rank is "quiet" while it shows no
 * progress: see common/rank_progress.h. */
#pragma once

#include <glib.h>

#include "common/rank_file.h"

struct led_run {
	char *path;	       /* of rank 0's file */
	struct rank_head head; /* the start of that file; rank 0 may have ended */
	GArray *living; /* of struct rank_head: the run's ranks that are alive on this host */
	double quiet_s; /* for how long those have been quiet */
};

/* Returns the runs in DIRECTORY that this host leads, and whose ranks here are quiet. The array
 * owns its struct led_run, and may be empty. */
GPtrArray *led_runs_find_quiet(const char *directory);

/* Adds ACTIONS, bits of enum stall_action, to what rank 0's file says has been done about a stall,
 * which has now lasted STALLED_S. Returns false if the file cannot be written. */
bool led_run_note_actions(struct led_run *run, unsigned actions, double stalled_s);

/* Writes TEXT to the standard error of the Slurm task that one of the run's ranks is or descends
 * from. DIRECTORY is that of the rank files. Returns false if no such stream can be written. */
bool led_run_tell_task(const struct led_run *run, const char *directory, const char *text);

/* Sends SIGKILL to the run's ranks on this host. */
void led_run_kill_ranks(const struct led_run *run);
