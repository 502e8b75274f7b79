/* Samples the call stacks of the main thread's MPI calls, so that the report can say from where a
 * costly call site is reached. The main thread is the one that started MPI, and a call site is an
 * MPI function called from one place.
 *
 * No timer is used. The call that is in progress at each of a series of times takes its own stack
 * when it ends, so the samples are weighted by time. They are added to a tree in the rank file
 * (struct rank_callers). */
#pragma once

#include "interposer/recording/site_times.h"

/* Decides whether this rank takes samples. It is called once, when the rank file has been made. */
void callers_start(void);

/* Samples the stack of the main thread's CALL, which has just ended, if that is due. Returns the
 * time by which a call should come here again. */
uint64_t callers_add_call(const struct ended_call *call);

/* Zeroes the time of all samples, after a reset by MPI_Pcontrol(2). Only the main thread may call
 * it. */
void callers_clear(void);
