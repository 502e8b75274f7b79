/* barriers COUNT [ENDING] makes COUNT barriers, and then ends as it is told:
 *   a number   with that exit status
 *   kill       by SIGKILL, from inside MPI_Comm_dup
 *   abort      by MPI_Abort, with status 7
 *   fork       after a child has tried to make its own calls
 *   errno      with status 0 if a call left errno alone, both times */
#include <errno.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int die(MPI_Comm comm, int key, void *state, void *in, void *out, int *flag)
{
	return raise(SIGKILL);
}

static void die_in_a_call(void)
{
	MPI_Comm copy;
	int key;

	MPI_Comm_create_keyval(die, MPI_COMM_NULL_DELETE_FN, &key, NULL);
	MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
	MPI_Comm_dup(MPI_COMM_SELF, &copy);
}

static int send_nothing(void)
{
	errno = EDOM;
	MPI_Send(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_SELF);
	return errno != EDOM;
}

static int send_from_child(void)
{
	int status = 1;

	if (fork() == 0)
		_exit(send_nothing());
	wait(&status);
	return status != 0;
}

int main(int argc, char **argv)
{
	const char *ending = argc > 2 ? argv[2] : "0";
	int status = (int)strtol(ending, NULL, 10);

	MPI_Init(&argc, &argv);
	for (long left = strtol(argv[1], NULL, 10); left > 0; left--)
		MPI_Barrier(MPI_COMM_WORLD);
	if (strcmp(ending, "kill") == 0)
		die_in_a_call();
	if (strcmp(ending, "abort") == 0)
		MPI_Abort(MPI_COMM_WORLD, 7);
	if (strcmp(ending, "fork") == 0)
		status = send_nothing() || send_from_child();
	for (int i = 0; i < 2 && strcmp(ending, "errno") == 0; i++)
		status |= send_nothing();
	MPI_Finalize();
	puts("done");
	return status;
}
