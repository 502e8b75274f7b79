/* The part of a run that is measured: from Init to Finalize, less what MPI_Pcontrol leaves out. */
#pragma once

#include "interposer/util/base.h"

/* Starts recording. After window_close(), it goes on with the same figures. */
void window_open(void);
void window_close(void);

/* For a forked child, whose calls are not its parent's. */
void window_abandon(void);

/* MPI_Pcontrol: 0 stops, 1 starts, 2 forgets all that was measured. */
void window_control(int level);
