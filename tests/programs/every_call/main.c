#include <stdio.h>
#include <stdlib.h>

#include "expect.h"

MPI_Request request;
int rank, right, left;
double in[64], out[64];

static FILE *expected;

void expect(const char *name, long bytes)
{
	fprintf(expected, "%s %ld\n", name, bytes);
}

void finish(void)
{
	CALL(0, Wait, &request, NO_STATUS);
}

void start(int times, long bytes)
{
	while (times--) {
		CALL(bytes, Start, &request);
		finish();
	}
	CALL(0, Request_free, &request);
}

/* It is counted, but its arguments are not believed. */
static void failing_call(void)
{
	MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
	if (CALL(0, Send, out, 1, JUNK_TYPE, right, 0, WORLD) == MPI_SUCCESS)
		abort();
}

int main(int argc, char **argv)
{
	char path[32];

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(WORLD, &rank);
	right = (rank + 1) % 3;
	left = (rank + 2) % 3;
	snprintf(path, sizeof(path), "expected.%d", rank);
	expected = fopen(path, "w");
	expect("MPI_Init", 0);
	point_to_point();
	collectives();
	communicators();
	one_sided();
	files();
	failing_call();
	expect("MPI_Finalize", 0);
	MPI_Finalize();
	return fclose(expected);
}
