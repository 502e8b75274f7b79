/* Notices when a job is suspended, and writes those periods into its rank files, the files in which
 * the ranks keep their statistics. The periods are later left out of the ranks' times.
 *
 * Slurm stops the tasks with a signal, or freezes their cgroup, and tells no plugin. So the
 * watcher, a process beside the ranks (watch.h), polls the ranks' state in /proc and in the cgroup
 * freezer. A job counts as suspended while all its living ranks on the node are stopped or frozen.
 * One stopped rank among running ones does not count, since the others really do wait for it. */
#pragma once

struct suspension_watch;

/* Returns the state for polling the ranks whose files are in DIRECTORY, which holds those of all
 * the job's steps on this node. The state is never freed, and keeps the pointer DIRECTORY, so that
 * string must stay valid. */
struct suspension_watch *suspension_watch_new(const char *directory);

/* Makes the next poll list the directory again. Call it when a rank file may have been created or
 * closed. */
void suspension_watch_note_change(struct suspension_watch *watch);

/* Polls the ranks if that is due, and records a suspension in their files. Returns the milliseconds
 * until this function should be called again, from 1 to 1024. Returns -1 if there is no rank to
 * poll; no call is then needed before the next suspension_watch_note_change(). */
int suspension_watch_poll(struct suspension_watch *watch);
