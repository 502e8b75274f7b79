/* The format of the rank file: the memory-mapped file in which one rank keeps its statistics. It
 * has nothing to do with Open MPI's rankfile. The interposer, our library in each rank, writes it
 * while the program runs, and the reporter, the program `mpi-profile`, reads it. The file lies in
 * the spool, a directory on the rank's node. The watcher, a process outside the ranks, adds when
 * the rank ended, when it was suspended, and what it has used so far. A run is one MPI_COMM_WORLD
 * of a job. A call site is an MPI function called from one place. A reset is MPI_Pcontrol(2), which
 * forgets all that has been measured.
 *
 * A struct rank_header is followed by records, each a whole number of cache lines. Records are only
 * ever appended, and a record is complete before used_bytes covers it, so the file can be read at
 * any instant, also after SIGKILL. Records refer to others by their offset in the file; 0 is
 * "none". Readers skip kinds that they do not know. The file never leaves its node, so numbers are
 * in the node's byte order. Times are in ticks of the rank's clock: see struct clock_pair. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

#include "common/rank_progress.h"
#include "common/rank_usage.h"

/* The start of a rank file's name in the spool. The names sort by the time when the ranks
 * started. */
#define RANK_FILE_PREFIX "rank."

/* The start of the name of a marker file that exists while a process is inside the call that starts
 * MPI. It is empty, and locked with flock() while the process lives. If the process ends inside
 * that call, the watcher writes into the file, as an int64_t, how many microseconds the call had
 * lasted. */
#define RANK_STARTING_PREFIX "init."

/* The start of the name of an empty marker file that exists from a task's Slurm TaskProlog until
 * the task's program has loaded the interposer. A marker that stays shows that the program never
 * did. */
#define RANK_PROLOG_PREFIX "prolog."

/* A directory of this name in the spool shows that a program has run which the administrator has
 * excluded from profiling. */
#define RANK_EXCLUDED_NAME "excluded"

#define RANK_FILE_MAGIC UINT64_C(0x4b4e41522d49504d) /* "MPI-RANK" */

enum {
	RANK_FILE_VERSION = 2,
	RANK_FILE_BYTES = 384 * 1024,	   /* the usual room for the header and the records */
	RANK_FILE_MAX_BYTES = 1024 * 1024, /* the room for a rank that keeps call stacks */
	RANK_MAX_DEPTH = 16,		   /* frames in the stack of a call site */
	RANK_LINE_BYTES = 64,		   /* a cache line */
	RANK_CPU_WORDS = 64,		   /* words in the mask of a rank's CPUs */
	RANK_MODULE_ID_BYTES = 68,
	RANK_TRAFFIC_ROWS = 15,
	RANK_TIMELINE_POINTS = 128,
	RANK_SIZE_CLASSES = 39,
	RANK_KEPT_SUSPENSIONS = 20,
};

#define RANK_LINE_ALIGNED __attribute__((aligned(RANK_LINE_BYTES)))

/* One instant on both clocks of counter.h. Two pairs give the length of a tick in seconds. */
struct clock_pair {
	uint64_t ticks;
	uint64_t monotonic_ns;
};

/* The longest tick that a reader accepts. It is longer than any real one, and short enough that no
 * sum of ticks overflows a profile. */
#define RANK_MAX_TICK_S 2e-6

/* The bits of a header's flags. */
enum rank_flag {
	/* A tick is a step of the processor's counter, such as the TSC. Without this flag, it is a
	 * nanosecond. */
	RANK_USES_COUNTER = 1 << 0,
	/* The mapping holds flock(LOCK_EX) on the file, so the lock lapses when the rank ends. */
	RANK_HOLDS_LOCK = 1 << 1,
	/* The file is in a directory that several hosts share, so a reader may be on another. */
	RANK_IS_IN_SHARED_DIRECTORY = 1 << 2,
	/* The traffic tables lack some of the rank's messages. */
	RANK_HAS_UNCOUNTED_MESSAGES = 1 << 3,
	/* The watcher has seen the rank end, at the time in the header's `seen`. The watcher does
	 * not set this for a rank that has written its checksum. */
	RANK_HAS_ENDED = 1 << 4,
	/* The file has room for stack samples or a trace: see rank_sections.h. */
	RANK_HAS_SECTIONS = 1 << 5,
	/* Some call site has timed only some of its calls (see struct rank_sampled_timing), so the
	 * time in MPI may exceed the elapsed time. */
	RANK_HAS_ESTIMATES = 1 << 6,
	/* The first record is a struct rank_process. */
	RANK_HAS_PROCESS = 1 << 7,
	/* Some library reaches MPI without passing through the interposer. */
	RANK_HAS_UNSEEN_CALLS = 1 << 8,
	/* The second record is a struct rank_usage_record. */
	RANK_HAS_USAGE = 1 << 9,
	/* That record has its member `progress`. */
	RANK_HAS_PROGRESS = 1 << 10,
	/* Some region (rank_regions.h) has found no room in the file. */
	RANK_LACKS_REGIONS = 1 << 11,
};

/* Special values of a header's step. RANK_STEP_NONE means no Slurm step, or a special one such as
 * salloc's shell. RANK_STEP_BATCH means the batch script. Any other value is the number of the
 * Slurm step plus 1. */
#define RANK_STEP_NONE UINT32_C(0)
#define RANK_STEP_BATCH UINT32_MAX

/* The start of the file. Its texts end with a NUL. */
struct rank_header {
	uint64_t magic; /* RANK_FILE_MAGIC, written once the rest of the header is valid */
	/* The result of rank_file_checksum(). It is 0 until MPI_Finalize has returned, and stays 0
	 * if another call was still in progress then. */
	uint64_t checksum;
	uint32_t version;
	uint32_t used_bytes;	       /* the header and all complete records */
	uint32_t rank;		       /* in MPI_COMM_WORLD */
	uint32_t size;		       /* of MPI_COMM_WORLD */
	uint64_t start_unix_s;	       /* when the file was made, on the wall clock */
	struct clock_pair before_init; /* when the first MPI_Init or MPI_Session_init was entered */
	struct clock_pair start;       /* when that call returned */
	struct clock_pair end;	       /* when the last Finalize was entered; zero until then */
	uint64_t cpus[RANK_CPU_WORDS]; /* the affinity mask when MPI started; 0 if unknown */
	char run_id[320];	       /* the same on all ranks of a run */
	char host[72];
	char mpi[128];	   /* the start of MPI_Get_library_version's text */
	char program[256]; /* the program's short name */
	char command[512]; /* its command line, or its name again if commands are not recorded */
	uint64_t interval; /* what has been paused; see RANK_INTERVAL_PAUSED */
	/* From the watcher: when the rank ended if RANK_HAS_ENDED is set, and else a time at which
	 * it still lived, or zero. */
	struct clock_pair seen;
	uint32_t flags;	    /* bits of enum rank_flag */
	uint32_t step;	    /* see RANK_STEP_NONE */
	uint32_t launched;  /* how many tasks the launcher has started; 0 if unknown */
	uint32_t host_cpus; /* how many CPUs of the host are online */
	uint32_t threads;   /* how many OpenMP threads share the rank's CPUs; 0 if unknown */
	char mpip[116];	    /* mpiP's environment variable MPIP; empty if it is not set */
} RANK_LINE_ALIGNED;

_Static_assert(sizeof(struct rank_header) == 2048, "a job may run across an upgrade");

/* Which struct a record is. Most are named after their kind. A SCRIPT record is a struct
 * rank_module, and a TRAFFIC record is a struct rank_traffic_table. */
enum rank_record_kind {
	RANK_RECORD_THREAD = 1,
	RANK_RECORD_MODULE,
	RANK_RECORD_SITE,
	RANK_RECORD_SCRIPT,
	RANK_RECORD_TRAFFIC,
	RANK_RECORD_TIMELINE,
	RANK_RECORD_SIZES,
	RANK_RECORD_INSTANCES,
	RANK_RECORD_SECTIONS,
	RANK_RECORD_SAMPLED_TIMING,
	RANK_RECORD_PROCESS,
	RANK_RECORD_USAGE,
	RANK_RECORD_SITE_TIMES,
	RANK_RECORD_EXCERPT,
	RANK_RECORD_CALLERS,
	RANK_RECORD_REGION,
	RANK_RECORD_PRIVATE, /* only the interposer knows what is in it */
};

/* The first member of every record. */
struct rank_record {
	uint16_t kind;
	uint16_t size_bytes; /* of the whole record; a multiple of RANK_LINE_BYTES */
};

/* A period for which the watcher has seen the job suspended. */
struct rank_suspension {
	uint64_t from_ticks, to_ticks;
	uint64_t earlier_ticks; /* the total length of all earlier suspensions */
};

/* Identifies the rank as a process of its node, and lists its suspensions. From suspension_count
 * on, only the watcher writes to this record. */
struct rank_process {
	struct rank_record record;
	uint32_t pid;
	uint64_t pid_namespace;	   /* the inode number of the namespace in which the pid is valid */
	uint64_t start_time;	   /* as in /proc/PID/stat; it tells a reused pid from the rank */
	uint64_t suspension_count; /* of all suspensions, including those that are no longer kept */
	struct rank_suspension suspensions[RANK_KEPT_SUSPENSIONS]; /* a ring of the latest */
} RANK_LINE_ALIGNED;

/* Returns the file's process record, which follows the header. Returns NULL for a file that was
 * written by a version of the interposer without this record. */
static inline const struct rank_process *rank_process_of(const struct rank_header *header)
{
	return header->flags & RANK_HAS_PROCESS ? (const struct rank_process *)(header + 1) : NULL;
}

/* What the rank has used of its node: see rank_usage.h and rank_progress.h. */
struct rank_usage_record {
	struct rank_record record;
	struct rank_usage usage;
	struct rank_progress progress; /* without RANK_HAS_PROGRESS, the record lacks it */
} RANK_LINE_ALIGNED;

/* Holds the first bytes of a rank file, whose layout is fixed. */
struct rank_head {
	struct rank_header header;
	struct rank_process process;	/* valid only if the header has RANK_HAS_PROCESS */
	struct rank_usage_record usage; /* valid only if the header has RANK_HAS_USAGE */
};

/* Returns the rank's usage, or NULL for a file that was written by a version of the interposer
 * without that record. */
static inline const struct rank_usage *rank_usage_of(const struct rank_header *header)
{
	return header->flags & RANK_HAS_USAGE ? &((const struct rank_head *)header)->usage.usage
					      : NULL;
}

/* Returns the rank's progress, or NULL for a file that was written by a version of the interposer
 * without it. */
static inline const struct rank_progress *rank_progress_of(const struct rank_header *header)
{
	return rank_usage_of(header) && (header->flags & RANK_HAS_PROGRESS)
		       ? &((const struct rank_head *)header)->usage.progress
		       : NULL;
}

/* Returns for how many ticks in all the rank had been suspended by the time NOW_TICKS. For a time
 * before the oldest suspension that is still kept, all the dropped suspensions count. */
static inline uint64_t rank_suspended_ticks(const struct rank_header *header, uint64_t now_ticks)
{
	const struct rank_process *process = rank_process_of(header);
	uint64_t count = process && now_ticks > header->start.ticks ? process->suspension_count : 0;
	uint64_t ticks = 0;

	for (uint64_t age = 1; age <= count && age <= RANK_KEPT_SUSPENSIONS; age++) {
		struct rank_suspension one =
			process->suspensions[(count - age) % RANK_KEPT_SUSPENSIONS];

		ticks = one.earlier_ticks;
		if (now_ticks > one.from_ticks)
			return ticks + (now_ticks < one.to_ticks ? now_ticks : one.to_ticks) -
			       one.from_ticks;
	}
	return ticks;
}

/* Returns the ticks from FROM_TICKS to TO_TICKS, less those for which the rank was suspended. The
 * result is 0 if TO_TICKS is before FROM_TICKS. */
static inline uint64_t rank_ticks_between(const struct rank_header *header, uint64_t from_ticks,
					  uint64_t to_ticks)
{
	uint64_t ticks = to_ticks > from_ticks ? to_ticks - from_ticks : 0;
	uint64_t suspended_ticks =
		rank_suspended_ticks(header, to_ticks) - rank_suspended_ticks(header, from_ticks);

	return ticks > suspended_ticks ? ticks - suspended_ticks : 0;
}

/* The measured interval runs from MPI_Init to MPI_Finalize, less the pauses that the program asks
 * for with MPI_Pcontrol. The header's `interval` describes the pauses in one word, so that a kill
 * cannot tear it. While this bit is clear, the word holds the ticks that have been left out so far.
 * While the bit is set, the rank is paused, and the other bits hold the ticks measured before the
 * pause. */
#define RANK_INTERVAL_PAUSED (UINT64_C(1) << 63)

/* Returns the length of the measured interval up to NOW_TICKS, which must not lie before the latest
 * pause or resumption. Suspensions do not count. */
static inline uint64_t rank_measured_ticks(const struct rank_header *header, uint64_t now_ticks)
{
	uint64_t all_ticks = rank_ticks_between(header, header->start.ticks, now_ticks);

	if (header->interval & RANK_INTERVAL_PAUSED)
		return header->interval & ~RANK_INTERVAL_PAUSED;
	return all_ticks > header->interval ? all_ticks - header->interval : 0;
}

/* A peer is the other end of a message, encoded in 32 bits as one of these values. 0 is no peer. */
enum {
	RANK_PEER_UNKNOWN = 1, /* such as a process of another run, or a collective's members */
	RANK_PEER_ANY,	       /* MPI_ANY_SOURCE */
	RANK_PEER_FIRST,       /* rank R of MPI_COMM_WORLD is RANK_PEER_FIRST + R */
};

/* A peer that a call waits for may have one of these two bits as its direction. RANK_PEER_MASK
 * removes them. */
#define RANK_PEER_SEND (UINT32_C(1) << 30)
#define RANK_PEER_RECEIVE (UINT32_C(1) << 31)
#define RANK_PEER_MASK (RANK_PEER_SEND - 1)
/* With both bits, the value is no peer, but an instance of a collective: the other bits are the top
 * ones of its id (see struct rank_instance). */
#define RANK_PEER_COLLECTIVE (RANK_PEER_SEND | RANK_PEER_RECEIVE)

/* A thread's time in MPI, and its current call: the one that it is in, or was in last. The first
 * thread record belongs to the thread that started MPI. Each other one may serve many threads, one
 * after another. */
struct rank_thread {
	struct rank_record record;
	uint32_t in_call; /* the offset of the call site of the call in progress, or 0 */
	/* When the call in progress began. Outside a call, it is when the last call ended. */
	uint64_t last_ticks;
	uint64_t mpi_ticks;	    /* the time of all finished calls in the measured interval */
	uint64_t next_update_ticks; /* private to the interposer: see its timeline.h */
	uint32_t last_call;    /* the offset of the call site of the latest call, finished or not */
	uint16_t peer_count;   /* how many elements of `peers` are in use */
	uint8_t peer_capacity; /* how many elements of `peers` fit in the record */
	/* If set, the thread's time, traffic and timeline date from before a reset by MPI_Pcontrol,
	 * and are to be read as 0. */
	uint8_t is_stale;
	/* The peers that the latest call waits for or posts a message to, with their directions. */
	uint32_t peers[0];
} RANK_LINE_ALIGNED;

/* A thread's messages to and from one peer. The row of RANK_PEER_UNKNOWN also counts the peers that
 * have found no room for a row of their own. */
struct rank_traffic {
	uint32_t peer;		  /* 0 in an empty row */
	uint32_t sends, receives; /* how many the thread has posted; these counts wrap */
	uint64_t messages, bytes; /* the totals of the sends whose calls have succeeded */
} __attribute__((aligned(32)));

/* A block of one thread's traffic. A thread with many peers has several tables. */
struct rank_traffic_table {
	struct rank_record record;
	uint32_t thread; /* the offset of the thread's record */
	struct rank_traffic rows[RANK_TRAFFIC_ROWS];
};

/* Says how to read a timeline. It fits one word, so that it changes atomically. */
struct rank_timeline_state {
	uint16_t count;	     /* how many points are valid */
	uint8_t shift, side; /* the step is 1 << shift ticks; `side` is the array in use */
} __attribute__((aligned(4)));

/* How the first thread's time in MPI has grown. Point I is the thread's mpi_ticks at I + 1 steps
 * into the measured interval, and there are points up to the end of its last call. When the array
 * is full, the step is doubled, and every second point is copied to the other array (double
 * buffering). */
struct rank_timeline {
	struct rank_record record;
	struct rank_timeline_state state;
	uint64_t points[2][RANK_TIMELINE_POINTS];
};

/* Returns the histogram class of a size. Class 0 is for no bytes, class C for 2^(C-1) to 2^C - 1
 * bytes, and the last class also for all larger sizes. */
static inline unsigned rank_size_class(uint64_t bytes)
{
	unsigned bits = bytes ? 64 - (unsigned)__builtin_clzll(bytes) : 0;

	return bits < RANK_SIZE_CLASSES ? bits : RANK_SIZE_CLASSES - 1;
}

/* A histogram of a call site's sizes, by rank_size_class(). Unless is_of_requests is set, the
 * histogram counts calls, and is to be ignored while the call site's minimum and maximum are of one
 * class. */
struct rank_sizes {
	struct rank_record record;
	uint32_t is_of_requests; /* if set, it counts the persistent sends that the calls start */
	uint64_t counts[RANK_SIZE_CLASSES];
};

/* One rank's time in one instance of a collective, that is, in one call that all members of a
 * communicator make together. All members work out the same id and the same weight for the
 * instance, by which the reporter joins their rows. The ids are evenly distributed below 2^63. */
struct rank_instance {
	uint64_t id;
	uint64_t ticks; /* how long this rank's call took */
	uint64_t weight : 40;
	uint64_t members : 24; /* the size of the communicator */
};

/* An instance's weight is this number plus, where all members have the same payload, the call's
 * bytes. A few large calls among many small ones are thus not overlooked. */
#define RANK_INSTANCE_MIN_WEIGHT 1024

/* The threshold at which every instance is kept. */
#define RANK_INSTANCES_ALL ((UINT64_C(1) << 63) / RANK_INSTANCE_MIN_WEIGHT)

/* The instances that a call site keeps: all whose priority, id / weight, lies below the threshold.
 * This is priority sampling, by which the ranks keep the same instances without exchanging a
 * message. A reader must skip any row whose priority is not below the threshold. */
struct rank_instances {
	struct rank_record record;
	uint32_t count; /* how many rows are in use */
	uint64_t threshold;
	struct rank_instance rows[];
};

/* Returns how many rows fit in the record. */
static inline size_t rank_instances_capacity(const struct rank_instances *instances)
{
	return (instances->record.size_bytes - sizeof(*instances)) / sizeof(struct rank_instance);
}

/* The state of sampled timing, under which only some calls of a busy call site read the clock. Each
 * timed call is followed by a stride: a series of untimed calls, whose time is estimated. Readers
 * need only has_estimates; the rest is private to interposer/recording/sampled_timing.h. */
struct rank_sampled_timing {
	struct rank_record record;
	uint8_t has_estimates; /* the call site's time includes estimates */
	uint8_t is_sampling;   /* the last timed call has started a stride */
	uint16_t calls_left;   /* in the current stride */
	uint32_t call_ticks;   /* the time that each call of the stride is counted with */
	uint32_t earlier;      /* the offset of the main thread's previous such record, or 0 */
	uint64_t due_ticks;    /* by when the stride should be over */
	uint64_t last_count, last_ticks; /* the site's count, and the time, at the last decision */
	uint64_t long_ticks;	/* the total time of the long calls that have been noticed */
	uint64_t carried_ticks; /* estimated time that is left for later strides to count */
	uint64_t resume_ticks;	/* until this time, every call is timed */
};

/* A module: an executable or a shared library that has call sites. A record of the kind
 * RANK_RECORD_SCRIPT describes one function of a Python file instead: its id is the function's
 * name, and an offset in such a module is a line number. The id is empty if neither a build id nor
 * the file could be read. */
struct rank_module {
	struct rank_record record;
	char id[RANK_MODULE_ID_BYTES]; /* from rank_module_id_of_build() or _of_file() */
	char path[];
};

/* If this bit is set in the key of call statistics, they date from before a reset by MPI_Pcontrol,
 * and are to be read as 0. A reset only sets the bit, because no other thread than the one that
 * updates the statistics can clear them safely. */
#define RANK_STATS_STALE (UINT64_C(1) << 63)

/* The call statistics of one call site: all that a call updates, in one cache line. The count is
 * written last. Until the first call, the minimums are UINT64_MAX. */
struct rank_call_stats {
	uint64_t key; /* the interposer's look-up key; 0 in an "other" site, which threads share */
	uint64_t count;
	uint64_t ticks, min_ticks, max_ticks;
	uint64_t bytes, min_bytes, max_bytes;
} RANK_LINE_ALIGNED;

/* A return address, or a line of Python, in a form that means the same in every process. */
struct rank_frame {
	uint32_t module; /* the offset of a struct rank_module, or 0 if it is unknown */
	uint64_t offset; /* an address as the module's ELF file counts them, or a line */
};

/* A call site: one thread's calls of one MPI function from one address or call stack. A record with
 * no module is reported as the function's "other" site. Such a record has the calls that found the
 * file full, which all threads count together, or calls that came from generated code. */
struct rank_site {
	struct rank_record record;
	uint32_t module; /* the offset of the caller's struct rank_module, or 0 */
	uint64_t offset; /* of the return address, as the module's ELF file counts addresses */
	char name[38];	 /* of the MPI function */
	uint8_t depth;	 /* 0 unless stacks are kept; else 1 more than the number of outer frames */
	uint8_t is_of_other_thread; /* not of the thread that started MPI; 0 if threads share it */
	uint32_t sizes;		    /* the offset of its struct rank_sizes, or 0 */
	/* The offset of its struct rank_instances if the function is a synchronizing collective,
	 * and else of its struct rank_sampled_timing; or 0. */
	union {
		uint32_t instances, sampled_timing;
	};
	struct rank_call_stats stats;
	struct rank_frame outer_frames[]; /* the callers, from the innermost outwards */
};

_Static_assert(sizeof(struct rank_site) == 2 * (size_t)RANK_LINE_BYTES, "a site is two lines");

/* Returns whether the byte at OFFSET in the file belongs to `seen`, to the suspensions or to the
 * watched parts of the usage and the progress, which the watcher may write at any time. */
static inline bool rank_is_written_by_watcher(const struct rank_header *header, size_t offset)
{
	size_t suspensions = offsetof(struct rank_head, process.suspension_count);
	size_t watched = offsetof(struct rank_head, usage.usage.watched);
	size_t quiet = offsetof(struct rank_head, usage.progress.quiet);

	if (offset >= sizeof(struct rank_head))
		return false;
	return offset - offsetof(struct rank_header, seen) < sizeof(header->seen) ||
	       (rank_process_of(header) && offset >= suspensions &&
		offset < offsetof(struct rank_head, usage)) ||
	       (rank_usage_of(header) && offset - watched < sizeof(struct rank_watched_usage)) ||
	       (rank_progress_of(header) && offset >= quiet);
}

/* Returns the checksum of the header and the records, which is never 0. All used_bytes must be
 * readable at HEADER. The sum is FNV-1a over the 64-bit words that follow the member `checksum`,
 * with 0 in the place of the words that the watcher writes. */
static inline uint64_t rank_file_checksum(const struct rank_header *header)
{
	typedef uint64_t __attribute__((may_alias)) any_word;
	const any_word *words = (const any_word *)header;
	size_t first = offsetof(struct rank_header, version) / sizeof(*words);
	uint64_t sum = UINT64_C(0xcbf29ce484222325);

	for (size_t i = first; i < header->used_bytes / sizeof(*words); i++)
		sum = (sum ^
		       (rank_is_written_by_watcher(header, i * sizeof(*words)) ? 0 : words[i])) *
		      UINT64_C(0x100000001b3);
	return sum ? sum : 1;
}

/* Sets ID to a module's GNU build id in hexadecimal, cut short if it does not fit. */
static inline void rank_module_id_of_build(char id[RANK_MODULE_ID_BYTES],
					   const unsigned char *build_id, size_t size_bytes)
{
	size_t length = 0;

	/* This runs for each new call site, where snprintf() would be nine tenths of the cost. */
	for (size_t i = 0; i < size_bytes && length + 2 < RANK_MODULE_ID_BYTES; i++) {
		id[length++] = "0123456789abcdef"[build_id[i] >> 4];
		id[length++] = "0123456789abcdef"[build_id[i] & 15];
	}
	id[length] = '\0';
}

/* The start of a module id that is not a build id. */
#define RANK_MODULE_ID_OF_FILE "file:"

/* Sets ID from the size and modification time of FILE, as in "file:8192:1700000000.000000000". This
 * serves for modules without a build id, which compilers that are built from source leave out by
 * default. */
static inline void rank_module_id_of_file(char id[RANK_MODULE_ID_BYTES], const struct stat *file)
{
	snprintf(id, RANK_MODULE_ID_BYTES, RANK_MODULE_ID_OF_FILE "%lld:%lld.%09ld",
		 (long long)file->st_size, (long long)file->st_mtim.tv_sec, file->st_mtim.tv_nsec);
}
