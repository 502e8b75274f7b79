/* Opens, pauses and closes the measured interval: the time from MPI_Init to MPI_Finalize, less the
 * pauses that the program asks for with MPI_Pcontrol. Calls are recorded only within it. Its bounds
 * are kept in the rank file's header. */
#pragma once

/* Starts the interval, paused if the options say so, and starts the stack sampler. After
 * interval_close(), it goes on with the same statistics, and leaves the time in between out. */
void interval_open(void);

/* Ends the interval now, and stops the recording and the stack sampler. */
void interval_close(void);

/* Stops the recording without writing to the rank file or taking a lock. It serves a forked child,
 * whose calls are not its parent's, and a process that has lost its MPI. */
void interval_abandon(void);

/* Carries out MPI_Pcontrol(LEVEL): 0 pauses, 1 resumes, and 2 forgets all that has been measured.
 * It ignores other levels, and all of them outside the interval or with options.ignores_pcontrol. A
 * signal handler may call it. */
void interval_control(int level);
