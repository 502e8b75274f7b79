/* Noticing that a job is suspended, and telling its ranks' files, so that this time is left out.
 *
 * Slurm stops the tasks with a signal, or freezes their cgroup, and tells no plugin. So the watcher
 * looks from time to time. A job is suspended while all of its ranks on the node are; a single rank
 * that has been stopped holds the others up in earnest. */
#pragma once

struct suspension_watch;

/* For the ranks of DIRECTORY, which must outlast it. */
struct suspension_watch *suspension_watch_new(const char *directory);

/* Call when a rank file may have been created or closed. */
void suspension_watch_note_change(struct suspension_watch *watch);

/* Looks at the ranks, if that is due. Returns the milliseconds until the next look, or -1 if there
 * is no rank to look at. */
int suspension_watch_poll(struct suspension_watch *watch);
