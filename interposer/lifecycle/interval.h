/* Opens, pauses and closes the measured interval: the time from MPI_Init to MPI_Finalize, less the
 * pauses that the program asks for with MPI_Pcontrol. Calls are recorded only within it. Its bounds
 * are kept in the header of the rank file, the memory-mapped file of this rank's statistics. */
#pragma once

#include "interposer/util/base.h"

/* Starts the interval, paused if the options say so, and starts the stack sampler if the option
 * `sample` is in force. If it is called again after interval_close(), the same statistics go on,
 * and the time in between is left out like a pause. */
void interval_open(void);

/* Ends the interval now, and stops the recording and the stack sampler. */
void interval_close(void);

/* Stops the recording without writing to the rank file or taking a lock. It serves a forked child,
 * whose calls are not its parent's, and a process that has unloaded its MPI without ending it. */
void interval_abandon(void);

/* Carries out MPI_Pcontrol(LEVEL): 0 pauses, 1 resumes, and 2 forgets all that has been measured.
 * Other levels are ignored. So is every level before interval_open(), after interval_close(), or
 * with options.ignores_pcontrol. A signal handler may call this, but is ignored if it has
 * interrupted our own bookkeeping.
 *
 * With the option `regions`, the levels 1 and -1 enter and leave a region instead, provided that
 * there is a text of at most NAME_BYTES at NAME_ADDRESS, the call's second argument. Without the
 * option, that address is not used. */
void interval_control(int level, word name_address, size_t name_bytes);
