/* paced STEPS [ENDING]: rank 0 works for 100 ms in each step, and the others for 50 ms, before a
 * barrier. Work is sleep, in pieces, so that a suspension cannot stand in for it. Rank 0 creates
 * the file "ready" once MPI has started. After the steps, it ends as it is told:
 *
 *   hang       rank 0 sleeps for ever, while the others wait in a barrier
 *   swell      as hang, but after 5 s rank 0 takes memory until it is killed
 *   finalize   every rank waits for ever inside MPI_Finalize
 *
 * With any of these, the file "hanging" is created when the hang begins. */
#include <fcntl.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
	PIECE_US = 50000,
	SWELL_AFTER_S = 5,
	GULP_BYTES = 16 << 20,
};

static void touch(const char *name)
{
	close(open(name, O_WRONLY | O_CREAT, 0666));
}

static int never_return(MPI_Comm comm, int key, void *value, void *state)
{
	touch("hanging");
	for (;;)
		pause();
}

static void hang_in_finalize(void)
{
	int key;

	MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, never_return, &key, NULL);
	MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}

static void swell(void)
{
	touch("hanging");
	sleep(SWELL_AFTER_S);
	while (mmap(NULL, GULP_BYTES, PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) != MAP_FAILED)
		;
}

int main(int argc, char **argv)
{
	const char *ending = argc > 2 ? argv[2] : "";
	int rank;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	if (rank == 0)
		touch("ready");
	for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
		for (int piece = rank == 0 ? 2 : 1; piece > 0; piece--)
			usleep(PIECE_US);
		MPI_Barrier(MPI_COMM_WORLD); /* of a step */
	}
	if (rank == 0 && strcmp(ending, "hang") == 0)
		never_return(MPI_COMM_SELF, 0, NULL, NULL);
	if (rank == 0 && strcmp(ending, "swell") == 0)
		swell();
	if (strcmp(ending, "finalize") == 0)
		hang_in_finalize();
	MPI_Barrier(MPI_COMM_WORLD); /* at the end */
	return MPI_Finalize();
}
