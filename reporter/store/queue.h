/* Keeps each user's queue: a list of the jobs in the store that still need work, so that
 * `mpi-profile flush` need not open every job's directory. An entry is an empty file.
 *
 * The store is the directory that all nodes share (store.h). Each node of a job puts a part there,
 * the profile of that node alone. The parts are merged into the job's profile, from which comes the
 * summary, one line in the job's accounting record.
 *
 *   CLUSTER.UID/queue/todo.JOB    a node's part has arrived, and the job's profile or its summary
 *                                 in accounting may not include that part yet
 *   CLUSTER.UID/queue/done.JOB    the profile and the summary were written, or given up on, at the
 *                                 file's modification time; the parts have yet to be removed
 *
 * Call these functions as the job's user. */
#pragma once

#include "reporter/store/store.h"

/* The two kinds of entry. A job can have one of each at the same time. */
enum queue_state {
	QUEUE_TODO,
	QUEUE_DONE,
};

struct queue_entry {
	uint32_t job_id;
	int64_t age_s; /* the time since the entry was last added */
};

/* Adds an entry of that STATE for JOB. If there is one already, its age starts again from 0.
 * Returns false with ERROR set on failure. */
bool queue_add(const struct stored_job *job, enum queue_state state, GError **error);

/* Removes JOB's entry of that STATE, if it has one. */
void queue_remove(const struct stored_job *job, enum queue_state state);

/* Returns whether JOB has an entry of that STATE. */
bool queue_holds(const struct stored_job *job, enum queue_state state);

/* Returns all entries of that STATE in the queue of JOB's user, as an array of struct queue_entry
 * that the caller frees with g_array_unref(). The array is never NULL, and is empty if the queue
 * cannot be read. JOB's id is ignored. */
GArray *queue_list(const struct stored_job *job, enum queue_state state);
