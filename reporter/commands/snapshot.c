/* mpi-profile snapshot DIRECTORY TASK
 *
 * `top` and `show` run this on each node of a running job, to read its rank files. */
#include "reporter/pipeline/node/snapshot.h"

#include <signal.h>
#include <unistd.h>

#include "reporter/commands/commands.h"
#include "reporter/util/child.h"

/* The job is ending, and must not have to wait for us. */
static void exit_at_once(int number)
{
	_exit(STATUS_SUCCESS);
}

int command_snapshot(char **arguments, GError **error)
{
	signal(SIGTERM, exit_at_once);
	child_limit_memory(CHILD_MEMORY_BYTES);
	snapshot_serve(arguments[1], arguments[2], stdin, stdout);
	return STATUS_SUCCESS;
}
