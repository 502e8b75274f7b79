#include "expect.h"

/* A transfer, and then its twin that gives a request. */
#define BOTH(bytes, name, twin, ...)                                                               \
	(SIZED(bytes, name, __VA_ARGS__), SIZED(bytes, twin, __VA_ARGS__, &request), finish())

static void transfers(MPI_Win win)
{
	BOTH(12, Put, Rput, out, 3, MPI_INT, right, 0, 3, MPI_INT, win);
	BOTH(32, Get, Rget, in, 4, MPI_DOUBLE, right, 64, 4, MPI_DOUBLE, win);
	BOTH(20, Accumulate, Raccumulate, out, 5, MPI_INT, right, 128, 5, MPI_INT, MPI_SUM, win);
	BOTH(24, Get_accumulate, Rget_accumulate, out, 6, MPI_INT, in + 8, 6, MPI_INT, right, 128,
	     6, MPI_INT, MPI_SUM, win);
	SIZED(28, Get_accumulate, NULL, 0, JUNK_TYPE, in + 16, 7, MPI_INT, right, 128, 7, MPI_INT,
	      MPI_NO_OP, win);
	SIZED(0, Put, out, 3, MPI_INT, MPI_PROC_NULL, 0, 3, MPI_INT, win);
	CALL(8, Fetch_and_op, out, in + 24, MPI_LONG, right, 192, MPI_SUM, win);
	CALL(4, Compare_and_swap, out, out + 1, in + 25, MPI_INT, right, 200, win);
}

static void passive_epochs(MPI_Win win)
{
	CALL(0, Win_lock_all, 0, win);
	transfers(win);
	CALL(0, Win_flush_local, right, win);
	CALL(0, Win_flush_local_all, win);
	CALL(0, Win_flush, right, win);
	CALL(0, Win_flush_all, win);
	CALL(0, Win_sync, win);
	CALL(0, Win_unlock_all, win);
	CALL(0, Win_lock, MPI_LOCK_SHARED, right, 0, win);
	CALL(0, Win_unlock, right, win);
}

static void active_epochs(MPI_Win win)
{
	MPI_Group group;
	int flag = 0;

	MPI_Comm_group(WORLD, &group);
	CALL(0, Win_post, group, 0, win);
	CALL(0, Win_start, group, 0, win);
	CALL(0, Win_complete, win);
	CALL(0, Win_wait, win);
	CALL(0, Win_post, group, 0, win);
	CALL(0, Win_start, group, 0, win);
	CALL(0, Win_complete, win);
	while (!flag)
		CALL(0, Win_test, win, &flag);
	CALL(0, Win_fence, MPI_MODE_NOSUCCEED, win);
}

void one_sided(void)
{
	static double exposed[64];
	MPI_Info info;
	MPI_Win win;
	void *base;

	MPI_Info_create(&info);
	SIZED(0, Win_allocate, 512, 1, NO_INFO, WORLD, &base, &win);
	CALL(0, Win_set_info, win, info);
	passive_epochs(win);
	CALL(0, Win_free, &win);
	SIZED(0, Win_create, exposed, sizeof(exposed), 1, NO_INFO, WORLD, &win);
	active_epochs(win);
	CALL(0, Win_free, &win);
	/* An MPI may be built without shared memory between its ranks. */
	SIZED(0, Win_allocate_shared, 512, 1, NO_INFO, MPI_COMM_SELF, &base, &win);
	CALL(0, Win_free, &win);
	CALL(0, Win_create_dynamic, NO_INFO, WORLD, &win);
	CALL(0, Win_attach, win, exposed, sizeof(exposed));
	CALL(0, Win_detach, win, exposed);
	CALL(0, Win_free, &win);
}
