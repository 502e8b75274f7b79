/* The part of a rank file (rank_file.h) that says what the rank has used of its node: CPU time,
 * memory, plain file I/O and TCP. The kernel counts all of that anyway, so nothing is wrapped and
 * no MPI call costs more.
 *
 * The rank reads the kernel's counters when MPI starts and when it ends. In between, the watcher, a
 * process outside the ranks, reads them from time to time, in case the rank is killed. The main
 * thread is the one that started MPI. A thread is "starved" while it is ready to run and has no
 * CPU, which the kernel calls its run-queue delay. */
#pragma once

#include <stdint.h>

/* The counters that a kernel may lack, or refuse to show. */
enum rank_counter_group {
	RANK_KNOWS_THREADS = 1 << 0, /* the members from starved_ns to threads */
	RANK_KNOWS_IO = 1 << 1,	     /* the members from read_bytes to stored_bytes */
};

/* The kernel's counters for the rank's process at one moment. Each counts from the start of the
 * process. */
struct rank_counters {
	uint64_t at_ticks;  /* on the rank's clock; 0 if the counters have not been read */
	uint64_t cpu_ns;    /* of all threads, and of the children that have been waited for */
	uint64_t system_ns; /* the part of cpu_ns that its own threads spent in the kernel */
	uint64_t peak_memory_bytes; /* of the resident set; 0 if unknown */

	uint64_t starved_ns; /* of the threads other than the main one that were alive */
	uint64_t main_cpu_ns, main_starved_ns;
	uint64_t main_system_ns; /* the part of main_cpu_ns that was spent in the kernel */
	uint64_t busiest_ns;	 /* the most CPU and starved time of one of the other threads */
	uint64_t threads;	 /* how many have really run since MPI started */

	/* What has passed through read(), write() and their relatives, whatever the file is. */
	uint64_t read_bytes, written_bytes, io_calls;
	uint64_t fetched_bytes, stored_bytes; /* what has come from storage, and is bound for it */

	uint32_t known; /* bits of enum rank_counter_group */
	/* How often the main thread has blocked, modulo 2^32. It is 0 if that is unknown. */
	uint32_t main_waits;
};

/* What the main thread was waiting for when the watcher found it blocked. */
enum rank_blocker {
	RANK_BLOCKED_IN_MPI,
	RANK_BLOCKED_ON_FILE,
	RANK_BLOCKED_OTHERWISE,
	RANK_BLOCKERS
};

/* The part of the usage that only the watcher writes. */
struct rank_watched_usage {
	/* The latest reading. Threads may end, so starved_ns and threads are the largest seen. */
	struct rank_counters latest;
	/* The counters tell exactly how long the main thread was blocked, but not on what. These
	 * are the numbers of the watcher's samples that found each cause. */
	uint64_t blocked_samples[RANK_BLOCKERS];
	uint64_t all_samples; /* blocked or not, up to the latest reading */
};

/* What the rank's TCP connections of one kind have carried. */
struct rank_tcp_traffic {
	uint64_t sent_bytes, received_bytes;
	char interface[16]; /* that of the connection which has sent most; empty if unknown */
};

/* The rank's TCP traffic while MPI was running, over the connections that were open at its end. */
struct rank_tcp {
	struct rank_tcp_traffic on_node, off_node;
	/* An RDMA device of the node that has an active port. It is empty if there is none, and is
	 * looked for only if the rank has sent to another node. */
	char rdma_device[32];
};

enum rank_usage_flag {
	RANK_HAS_GPUS = 1 << 0,	  /* Slurm has given the job a GPU */
	RANK_HAS_OPENMP = 1 << 1, /* the process has loaded an OpenMP runtime */
};

struct rank_usage {
	uint32_t main_tid;	/* the main thread's id */
	uint32_t main_thread;	/* the offset of the main thread's struct rank_thread */
	uint32_t cpus_per_task; /* what the job asked Slurm for; 0 if it did not say */
	uint32_t flags;		/* bits of enum rank_usage_flag */
	uint64_t start_unix_ns; /* the wall clock at `start` */
	struct rank_counters start, end;
	struct rank_tcp tcp; /* all zero until MPI ends */
	struct rank_watched_usage watched;
};
