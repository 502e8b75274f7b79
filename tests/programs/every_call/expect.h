/* On three ranks, this program makes every wrapped call that its MPI has, and for each prints its
 * name and the bytes that it should count. Where MPI ignores an argument, it gets one that must not
 * be looked at. With -DLARGE, it uses the large-count form of each call that has one. */
#pragma once

#include <mpi.h>
#include <stddef.h>

#define WORLD MPI_COMM_WORLD
#define JUNK_COUNT 99
#define JUNK_TYPE MPI_DATATYPE_NULL
#define NO_INFO MPI_INFO_NULL
#define NO_STATUS MPI_STATUS_IGNORE

/* Open MPI 5 has all that is used here, but for large counts, and still calls itself 3.1. */
#define HAS_MPI_4 (MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5)
#define HAS_MPI_4_1 (MPI_VERSION * 10 + MPI_SUBVERSION >= 41)

#define CALL(bytes, name, ...) (expect("MPI_" #name, bytes), MPI_##name(__VA_ARGS__))

#ifdef LARGE
#define SIZED(bytes, name, ...) CALL(bytes, name##_c, __VA_ARGS__)
typedef MPI_Count item_count;
typedef MPI_Aint item_offset;
#else
#define SIZED CALL
typedef int item_count;
typedef int item_offset;
#endif

extern MPI_Request request;
extern int rank, right, left;
extern double in[64], out[64];

void expect(const char *name, long bytes);

/* Waits for the request. */
void finish(void);

/* Starts the persistent request so many TIMES, and frees it. */
void start(int times, long bytes);

void point_to_point(void);
void collectives(void);
void communicators(void);
void one_sided(void);
void files(void);
