/* The watcher: a process of the user's that sleeps until a rank's file is closed, which is when the
 * rank has ended, however it did. It then stamps the file. In a spool, it also looks out for
 * suspensions. */
#pragma once

/* For a node's spool. Of the watchers of one DIRECTORY, one works and the others wait their turn.
 * When the socket OWNER_FD is shut, it stamps what is left, writes one byte there, and ends the
 * process. */
_Noreturn void watch_spool(const char *directory, int control_fd);

/* For this host's ranks in a DIRECTORY that hosts share. LOCK_FD holds the lock that keeps further
 * watchers from being started. Returns when no rank is left. */
void watch_host(const char *directory, int lock_fd);
