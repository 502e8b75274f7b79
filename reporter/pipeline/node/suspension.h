/* Notices when a job is suspended, and writes those periods into its rank files, so that they are
 * left out of the ranks' times.
 *
 * Slurm stops the tasks with a signal, or freezes their cgroup, and tells no plugin. So the watcher
 * (watch.h) polls their state. A job counts as suspended while all its ranks on the node are. A
 * single stopped rank does not count, since the others really do wait for it. */
#pragma once

struct suspension_watch;

/* Starts to watch the ranks whose files are in DIRECTORY. The watch keeps that pointer, and is
 * never freed. */
struct suspension_watch *suspension_watch_new(const char *directory);

/* Makes the next poll list the directory again. Call it when a rank file may have been created or
 * closed. */
void suspension_watch_note_change(struct suspension_watch *watch);

/* Polls the ranks if that is due, and records a suspension in their files. Returns the milliseconds
 * until it should be called again, or -1 if there is no rank to poll. */
int suspension_watch_poll(struct suspension_watch *watch);
