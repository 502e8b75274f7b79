/* The known-answer program, for three ranks. known.F90 and known.py make the same calls, and
 * known.txt has the answer. */
#include <mpi.h>
#include <stddef.h>

#define WORLD MPI_COMM_WORLD

static int rank, right, left;
static int numbers[64], received[64];
static double values[64], results[64];

static void point_to_point(void)
{
	MPI_Request requests[2];
	MPI_Status statuses[2];
	MPI_Datatype strided;

	for (int i = 0; i < 5; i++)
		MPI_Sendrecv(values, 10, MPI_DOUBLE, right, 0, results, 10, MPI_DOUBLE, left, 0,
			     WORLD, MPI_STATUS_IGNORE);
	MPI_Type_vector(7, 1, 2, MPI_INT, &strided);
	MPI_Type_commit(&strided);
	MPI_Irecv(received, 7, MPI_INT, left, 0, WORLD, &requests[0]);
	MPI_Isend(numbers, 1, strided, right, 0, WORLD, &requests[1]);
	MPI_Waitall(2, requests, statuses);
	MPI_Waitall(0, requests, statuses);
	MPI_Type_free(&strided);
	MPI_Send(numbers, 9, MPI_INT, MPI_PROC_NULL, 0, WORLD);
	MPI_Recv_init(received, 6, MPI_INT, left, 1, WORLD, &requests[0]);
	MPI_Send_init(numbers, 6, MPI_INT, right, 1, WORLD, &requests[1]);
	for (int i = 0; i < 4; i++) {
		MPI_Startall(2, requests);
		MPI_Waitall(2, requests, statuses);
	}
	for (int i = 0; i < 2; i++)
		MPI_Request_free(&requests[i]);
}

static void collectives(void)
{
	const int counts[] = {1, 2, 3};
	const int own[] = {rank + 1, rank + 1, rank + 1};
	const int offsets[] = {0, 8, 16};
	const int three = 3;
	const int is_periodic = 0;
	MPI_Comm line;

	MPI_Bcast(numbers, 3, MPI_INT, 1, WORLD);
	MPI_Allreduce(MPI_IN_PLACE, values, 4, MPI_DOUBLE, MPI_SUM, WORLD);
	MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, received, 2, MPI_INT, WORLD);
	MPI_Scatter(numbers, 5, MPI_INT, received, 5, MPI_INT, 2, WORLD);
	MPI_Alltoallv(numbers, counts, offsets, MPI_INT, received, own, offsets, MPI_INT, WORLD);
	MPI_Cart_create(WORLD, 1, &three, &is_periodic, 0, &line);
	MPI_Neighbor_alltoall(values, 2, MPI_DOUBLE, results, 2, MPI_DOUBLE, line);
	MPI_Barrier(WORLD);
	MPI_Comm_free(&line);
}

static void windows_and_files(void)
{
	MPI_Request request;
	MPI_File file;
	MPI_Win win;
	void *base;

	MPI_Win_allocate(256, 4, MPI_INFO_NULL, WORLD, &base, &win);
	MPI_Win_lock_all(0, win);
	MPI_Put(numbers, 8, MPI_INT, right, 0, 8, MPI_INT, win);
	MPI_Rget_accumulate(numbers, 2, MPI_INT, received, 2, MPI_INT, right, 16, 2, MPI_INT,
			    MPI_SUM, win, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	MPI_Win_unlock_all(win);
	MPI_Win_free(&win);
	MPI_File_open(WORLD, "known.data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
	MPI_File_write_at_all(file, 88L * rank, values, 11, MPI_DOUBLE, MPI_STATUS_IGNORE);
	MPI_File_close(&file);
}

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(WORLD, &rank);
	right = (rank + 1) % 3;
	left = (rank + 2) % 3;
	point_to_point();
	collectives();
	windows_and_files();
	MPI_Finalize();
	return 0;
}
