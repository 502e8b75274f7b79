/* barriers COUNT [ENDING] makes COUNT barriers, and then ends as it is told:
 *   a number   with that exit status
 *   kill       by SIGKILL, from inside MPI_Comm_dup
 *   abort      by MPI_Abort, with status 7
 *   region     after giving MPI_Pcontrol more arguments, as some profilers want */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
	if (strcmp(ending, "region") == 0)
		MPI_Pcontrol(1, "last", 2.5);
	MPI_Finalize();
	fputs("done\n", stdout);
	return status;
}
