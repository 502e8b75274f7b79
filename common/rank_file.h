/* The rank file: what the interposer writes and the reporter reads.
 *
 * A header is followed by records, each a whole number of cache lines. Records are only ever
 * appended, and a record is complete before used_bytes covers it, so the file can be read at any
 * instant, also after SIGKILL. Records refer to others by their offset in the file; 0 is
 * "none". Readers skip kinds that they do not know. The file never leaves its node, so numbers
 * are in the node's byte order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

/* Names sort by the time at which the rank started. */
#define RANK_FILE_PREFIX "rank."
/* An empty file, there while a process is inside the call that starts MPI, and locked as a rank
 * file is. If the process ends there, the watcher writes in how many microseconds it had been. */
#define RANK_STARTING_PREFIX "init."
/* An empty file, there from a task's TaskProlog until its program has loaded the library. */
#define RANK_PROLOG_PREFIX "prolog."
/* A directory: a program that the site excludes has run. */
#define RANK_EXCLUDED_NAME "excluded"

#define RANK_FILE_MAGIC UINT64_C(0x4b4e41522d49504d) /* "MPI-RANK" */

enum {
	RANK_FILE_VERSION = 2,
	RANK_FILE_BYTES = 256 * 1024,
	RANK_FILE_MAX_BYTES = 1024 * 1024, /* for a rank that keeps call stacks */
	RANK_MAX_DEPTH = 16,
	RANK_LINE_BYTES = 64,
	RANK_CPU_WORDS = 64,
	RANK_MODULE_ID_BYTES = 68,
	RANK_TRAFFIC_ROWS = 15,
	RANK_TIMELINE_MARKS = 128,
	RANK_SIZE_CLASSES = 39,
	RANK_KEPT_SUSPENSIONS = 20,
};

#define RANK_LINE_ALIGNED __attribute__((aligned(RANK_LINE_BYTES)))

/* One moment on both clocks. Two of them give the length of a tick. */
struct clock_pair {
	uint64_t ticks;
	uint64_t monotonic_ns;
};

/* Above any real one, and so short that no sum of ticks overflows a profile. */
#define RANK_LONGEST_TICK_S 2e-6

enum rank_flag {
	RANK_USES_COUNTER = 1 << 0, /* see counter_read_pair() */
	/* The mapping holds flock(LOCK_EX) on the file, which thus lapses when the rank ends. */
	RANK_HOLDS_LOCK = 1 << 1,
	RANK_IS_IN_SHARED_DIRECTORY = 1 << 2, /* so a reader may be on another host */
	RANK_HAS_UNCOUNTED_MESSAGES = 1 << 3, /* the traffic tables lack some */
	RANK_HAS_ENDED = 1 << 4,	      /* from the watcher: "seen" is when */
	RANK_HAS_SECTIONS = 1 << 5,	      /* see rank_section.h */
	RANK_HAS_ESTIMATES = 1 << 6,	      /* so its time in MPI may exceed all its time */
	RANK_HAS_PROCESS = 1 << 7,	      /* its first record is a struct rank_process */
	RANK_HAS_UNSEEN_CALLS = 1 << 8,	      /* a library reaches MPI without passing through us */
};

/* Other values are 1 more than the number of the Slurm step. */
#define RANK_STEP_NONE UINT32_C(0)
#define RANK_STEP_BATCH UINT32_MAX

struct rank_header {
	uint64_t magic;	   /* written last */
	uint64_t checksum; /* 0 until MPI_Finalize has returned */
	uint32_t version;
	uint32_t used_bytes;
	uint32_t rank;
	uint32_t size;
	uint64_t start_unix_s;
	struct clock_pair before_init;
	struct clock_pair start; /* the first MPI_Init or MPI_Session_init returned */
	struct clock_pair end;	 /* the last Finalize was entered; zero until then */
	uint64_t cpus[RANK_CPU_WORDS];
	char run_id[320];
	char host[72];
	char mpi[128]; /* the start of MPI_Get_library_version's text */
	char program[256];
	char command[512];
	uint64_t interval;	/* see rank_measured_ticks() */
	struct clock_pair seen; /* from the watcher: a moment up to which the rank lived, or zero */
	uint32_t flags;
	uint32_t step;
	uint32_t launched;  /* how many tasks its launcher has started; 0 if unknown */
	uint32_t host_cpus; /* that are online */
	uint32_t threads;   /* that OpenMP is to run on the rank's CPUs; 0 if unknown */
	char mpip[116];	    /* that variable */
} RANK_LINE_ALIGNED;

_Static_assert(sizeof(struct rank_header) == 2048, "a job may run across an upgrade");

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
};

struct rank_record {
	uint16_t kind;
	uint16_t size_bytes;
};

/* A time for which the watcher has seen the job suspended. */
struct rank_suspension {
	uint64_t from_ticks, to_ticks;
	uint64_t earlier_ticks; /* the sum of all those before it */
};

/* The rank as a process of its node. From suspension_count on, only the watcher writes to it. */
struct rank_process {
	struct rank_record record;
	uint32_t pid;
	uint64_t pid_namespace; /* the inode of the one in which that is its id */
	uint64_t start_time;	/* as /proc/PID/stat has it */
	uint64_t suspension_count;
	struct rank_suspension suspensions[RANK_KEPT_SUSPENSIONS]; /* a ring of the latest */
} RANK_LINE_ALIGNED;

/* NULL in the file of a library that is older than this record. */
static inline const struct rank_process *rank_process_of(const struct rank_header *header)
{
	return header->flags & RANK_HAS_PROCESS ? (const struct rank_process *)(header + 1) : NULL;
}

/* For how many ticks the rank had been suspended by the time NOW. */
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

/* The ticks from FROM to TO, less those for which the rank was suspended. */
static inline uint64_t rank_ticks_between(const struct rank_header *header, uint64_t from_ticks,
					  uint64_t to_ticks)
{
	uint64_t ticks = to_ticks > from_ticks ? to_ticks - from_ticks : 0;
	uint64_t suspended_ticks =
		rank_suspended_ticks(header, to_ticks) - rank_suspended_ticks(header, from_ticks);

	return ticks > suspended_ticks ? ticks - suspended_ticks : 0;
}

/* MPI_Pcontrol leaves parts of a run out. One word tells how much, so that a kill cannot tear it:
 * the ticks left out so far or, with this bit, the ticks that were measured before the pause. */
#define RANK_INTERVAL_PAUSED (UINT64_C(1) << 63)

/* How many of the ticks up to NOW were measured. */
static inline uint64_t rank_measured_ticks(const struct rank_header *header, uint64_t now_ticks)
{
	uint64_t all_ticks = rank_ticks_between(header, header->start.ticks, now_ticks);

	if (header->interval & RANK_INTERVAL_PAUSED)
		return header->interval & ~RANK_INTERVAL_PAUSED;
	return all_ticks > header->interval ? all_ticks - header->interval : 0;
}

/* A peer is one of the three kinds below. Where a call waits for it, it may have a direction too.
 */
enum {
	RANK_PEER_UNKNOWN = 1, /* of another world, say, or of a collective */
	RANK_PEER_ANY,
	RANK_PEER_FIRST, /* plus the rank in the world */
};

#define RANK_PEER_SEND (UINT32_C(1) << 30)
#define RANK_PEER_RECEIVE (UINT32_C(1) << 31)
#define RANK_PEER_MASK (RANK_PEER_SEND - 1)

/* The first thread record is that of the thread that started MPI. Each other one may serve many
 * threads, one after another. */
struct rank_thread {
	struct rank_record record;
	uint32_t in_call;	    /* the site of the call in progress */
	uint64_t last_ticks;	    /* when that call began, or else when the last one ended */
	uint64_t mpi_ticks;	    /* in all finished calls between MPI_Init and MPI_Finalize */
	uint64_t next_update_ticks; /* the interposer's own */
	uint32_t last_call;	    /* the site of the latest call, finished or not */
	uint16_t peer_count;
	uint8_t peer_capacity;
	uint8_t is_stale; /* its time, traffic and timeline are from before a reset, and stand for 0
			   */
	uint32_t peers[0]; /* those that the latest call waits for */
} RANK_LINE_ALIGNED;

/* A thread's messages to and from one peer. */
struct rank_traffic {
	uint32_t peer;		  /* 0 in an empty row */
	uint32_t sends, receives; /* that it has posted; these wrap */
	uint64_t messages, bytes; /* of the sends whose calls have succeeded */
} __attribute__((aligned(32)));

struct rank_traffic_table {
	struct rank_record record;
	uint32_t thread;
	struct rank_traffic rows[RANK_TRAFFIC_ROWS];
};

struct rank_timeline_state {
	uint16_t count;
	uint8_t shift, side;
} __attribute__((aligned(4)));

/* Mark i of the current side is the first thread's mpi_ticks as of (i + 1) << shift measured ticks.
 * There are marks up to the end of its last call. When they run out, the step is doubled. */
struct rank_timeline {
	struct rank_record record;
	struct rank_timeline_state state;
	uint64_t marks[2][RANK_TIMELINE_MARKS];
};

/* Class 0 is for no bytes, class c for 2^(c-1) up to 2^c - 1, and the last for all beyond. */
static inline unsigned rank_size_class(uint64_t bytes)
{
	unsigned bits = bytes ? 64 - (unsigned)__builtin_clzll(bytes) : 0;

	return bits < RANK_SIZE_CLASSES ? bits : RANK_SIZE_CLASSES - 1;
}

/* Unless is_of_requests, it is to be ignored while all its site's sizes are of one class. */
struct rank_sizes {
	struct rank_record record;
	uint32_t is_of_requests; /* it counts the persistent sends that the site's calls start */
	uint64_t counts[RANK_SIZE_CLASSES];
};

/* One rank's part in one instance of a collective. All its members give it the same name, which is
 * evenly distributed below 2^63, and the same weight. */
struct rank_instance {
	uint64_t name;
	uint64_t ticks;
	uint64_t weight : 40;
	uint64_t members : 24;
};

/* A weight is this and, where all members have the same, the call's bytes. A few large calls among
 * many small ones are thus not overlooked. */
#define RANK_INSTANCE_LEAST_WEIGHT 1024
#define RANK_INSTANCES_ALL ((UINT64_C(1) << 63) / RANK_INSTANCE_LEAST_WEIGHT)

/* All of a site's instances whose priority, name / weight, lies below the threshold. So the ranks
 * keep the same ones without agreeing on them. Other rows are to be skipped. */
struct rank_instances {
	struct rank_record record;
	uint32_t count;
	uint64_t threshold;
	struct rank_instance rows[];
};

static inline size_t rank_instances_room(const struct rank_instances *instances)
{
	return (instances->record.size_bytes - sizeof(*instances)) / sizeof(struct rank_instance);
}

/* Of a site that need not time every call. The rest is the interposer's own: see its quick.h. */
struct rank_sampled_timing {
	struct rank_record record;
	uint8_t has_estimates;
	uint8_t is_sampling;
	uint16_t calls_left;
	uint64_t call_ticks; /* what each of those counts as */
	uint64_t due_ticks;  /* by when they should be over */
	uint64_t last_count, last_ticks;
	uint64_t long_ticks;
	uint64_t carried_ticks;
	uint64_t resume_ticks; /* until then, every call is timed */
};

/* An executable or a shared library. As a script record, it is one function of a Python file: the
 * id is the function's name, and an offset in it is a line. */
struct rank_module {
	struct rank_record record;
	char id[RANK_MODULE_ID_BYTES]; /* from rank_module_id_of_build() or _of_file() */
	char path[];
};

/* In a tally's key: the figures are from before a reset, and stand for 0. Only the thread that
 * updates them can clear them safely. */
#define RANK_STATS_STALE (UINT64_C(1) << 63)

/* All that a call updates, in one cache line. The count is written last. */
struct rank_call_stats {
	uint64_t key; /* the interposer's own; 0 where threads share the tally */
	uint64_t count;
	uint64_t ticks, min_ticks, max_ticks;
	uint64_t bytes, min_bytes, max_bytes;
} RANK_LINE_ALIGNED;

struct rank_frame {
	uint32_t module;
	uint64_t offset;
};

/* One thread's calls of one function from one address or call stack. With no module, it is the
 * "other" record for calls that found the file full, or that came from generated code. */
struct rank_site {
	struct rank_record record;
	uint32_t module;
	uint64_t offset; /* of the return address, as the module's ELF file counts addresses */
	char name[38];
	uint8_t depth; /* 0 unless stacks are kept; else 1 more than the number of outer frames */
	uint8_t is_of_other_thread; /* than the first; 0 where threads share the tally */
	uint32_t sizes;
	union {
		uint32_t instances, sampled_timing;
	};
	struct rank_call_stats stats;
	struct rank_frame outer_frames[];
};

_Static_assert(sizeof(struct rank_site) == 2 * (size_t)RANK_LINE_BYTES, "a site is two lines");

static inline bool rank_is_written_by_watcher(const struct rank_header *header, size_t offset)
{
	size_t suspensions = sizeof(*header) + offsetof(struct rank_process, suspension_count);

	return offset - offsetof(struct rank_header, seen) < sizeof(header->seen) ||
	       (rank_process_of(header) && offset >= suspensions &&
		offset < sizeof(*header) + sizeof(struct rank_process));
}

/* FNV-1a over the words that follow the checksum, with 0 for what the watcher writes. Never 0. */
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

static inline void rank_module_id_of_build(char id[RANK_MODULE_ID_BYTES],
					   const unsigned char *build_id, size_t size_bytes)
{
	size_t length = 0;

	/* This runs for each new site, of whose cost snprintf() would be nine tenths. */
	for (size_t i = 0; i < size_bytes && length + 2 < RANK_MODULE_ID_BYTES; i++) {
		id[length++] = "0123456789abcdef"[build_id[i] >> 4];
		id[length++] = "0123456789abcdef"[build_id[i] & 15];
	}
	id[length] = '\0';
}

/* Compilers built from source leave the build id out by default. Size and time then stand in. */
#define RANK_MODULE_ID_OF_FILE "file:"

static inline void rank_module_id_of_file(char id[RANK_MODULE_ID_BYTES], const struct stat *file)
{
	snprintf(id, RANK_MODULE_ID_BYTES, RANK_MODULE_ID_OF_FILE "%lld:%lld.%09ld",
		 (long long)file->st_size, (long long)file->st_mtim.tv_sec, file->st_mtim.tv_nsec);
}
