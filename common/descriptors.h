/* For a forked child that must take nothing along from its parent. */
#pragma once

/* Gives the process /dev/null as standard input and output, OUTPUT as descriptor TARGET (2 or 3),
 * /dev/null as standard error if that is not TARGET, and closes everything else. Returns -1 if it
 * cannot be sure of that. */
int descriptors_keep_only(int output, int target);
