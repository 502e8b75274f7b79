/* The part of a run that is measured: from Init to Finalize, less what MPI_Pcontrol leaves out. */
#pragma once

/* Starts recording. After interval_close(), it goes on with the same figures. */
void interval_open(void);
void interval_close(void);

/* For a forked child, whose calls are not its parent's. */
void interval_abandon(void);

/* MPI_Pcontrol: 0 stops, 1 starts, 2 forgets all that was measured. */
void interval_control(int level);
