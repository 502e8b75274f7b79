/* Hides MPI behind a function of its own, which is reached 1, 2 and 4 times by three routes, and
 * 8 times from the bottom of a deep recursion. Nothing here is a tail call. */
#include <mpi.h>

static volatile int calls;

static __attribute__((noinline)) void synchronise(void)
{
	MPI_Barrier(MPI_COMM_WORLD);
	calls++;
}

static inline __attribute__((always_inline)) void step(void)
{
	synchronise(); /* in step */
	calls++;
}

static __attribute__((noinline)) void solve(void)
{
	for (int i = 0; i < 2; i++)
		step(); /* twice */
	for (int i = 0; i < 4; i++)
		step(); /* four times */
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static __attribute__((noinline)) void descend(int levels)
{
	if (levels)
		descend(levels - 1);
	else
		synchronise(); /* at the bottom */
	calls++;
}

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	synchronise(); /* once */
	solve();       /* from main */
	for (int i = 0; i < 8; i++)
		descend(20 + i);
	return MPI_Finalize();
}
