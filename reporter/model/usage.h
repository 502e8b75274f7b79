/* What the ranks of a run (one MPI_COMM_WORLD) have used of their nodes, by the kernel's counters.
 * A rank's main thread is the one that initialised MPI. A thread is "starved" while it is ready to
 * run and has no CPU. All strings are interned (g_intern_string). */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* One rank's usage from MPI_Init to MPI_Finalize, pauses of the profile included. An unknown figure
 * is NAN if it is a double, and otherwise 0. */
struct usage {
	double cpu_s, starved_s; /* of all its threads */
	double system_s;	 /* the part of cpu_s that was spent in the kernel */
	uint64_t peak_memory_bytes;
	uint32_t threads; /* how many really ran, the main one included */
	double read_bytes, written_bytes;
	double io_calls; /* how often it has called read(), write() or a relative */
	double main_cpu_s, main_starved_s;
	/* For a rank that did not reach MPI_Finalize, the figures above are those of a reading
	 * shortly before its end, which was taken this long into its run. Otherwise this is 0. */
	double covered_s;

	/* These two are parts of the main thread's time outside MPI, up to the rank's very end. */
	double file_s;	 /* reading and writing, or waiting for a file system */
	double asleep_s; /* blocked on anything else */
};

#define USAGE_UNKNOWN                                                                              \
	((struct usage){.cpu_s = NAN,                                                              \
			.starved_s = NAN,                                                          \
			.system_s = NAN,                                                           \
			.read_bytes = NAN,                                                         \
			.written_bytes = NAN,                                                      \
			.io_calls = NAN,                                                           \
			.main_cpu_s = NAN,                                                         \
			.main_starved_s = NAN,                                                     \
			.file_s = NAN,                                                             \
			.asleep_s = NAN})

/* What the ranks that reached MPI_Finalize have sent over TCP. */
struct tcp_traffic {
	uint64_t on_node_bytes, off_node_bytes;
	uint64_t
		beside_rdma_bytes; /* the part of off_node_bytes from nodes with a working device */
	/* Each of these is NULL if it is unknown. If the nodes differ, it is one of their names. */
	const char *on_node_interface, *off_node_interface, *rdma_device;
};
