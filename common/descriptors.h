/* Closes the file descriptors of a child process, so that it keeps none of its parent's. */
#pragma once

/* Duplicates the descriptor KEPT to the number TARGET, which is 2 or 3, and which stays open across
 * exec. Every lower number is opened on /dev/null, and every higher one is closed. Returns 0, or -1
 * if any of that may have failed, as when /proc is not mounted. */
int descriptors_keep_only(int kept, int target);
