#include "reporter/codec/rank_file/usage.h"

#include "reporter/util/intern.h"

/* A reading of the watcher's stands for a killed rank only if it covers this share of its time. */
#define MIN_COVERED_SHARE 0.5

/* The kernel does not say what it has spent its CPU time on. Reading and writing take at least as
 * long as at the first rate, and at most as long as at the second, plus this much for each call. */
#define FASTEST_BYTES_PER_S 4e9
#define SLOWEST_BYTES_PER_S 200e6
#define SLOWEST_CALL_S 200e-6

/* Without any sample of what a rank was blocked on, it is taken to have slept if it has made fewer
 * calls to read and write than this, or if it was blocked for less than this share of its time. */
#define FEW_IO_CALLS 100
#define LITTLE_BLOCKED_SHARE 0.05

/* The watcher often runs on the CPU that a blocked rank has left. A wait of up to this length may
 * be over by the time that it looks, so that no sample finds any of thousands. */
#define MAX_UNSEEN_WAIT_S 200e-6
/* Such waits are for files if this much has come from storage, or gone to it, for each of them. */
#define MIN_BYTES_PER_FILE_WAIT 512

/* The rank's counters at the start of its run and at the last reading. */
struct readings {
	const struct rank_usage *raw;
	const struct rank_counters *start, *last;
	double scale; /* from the time up to the last reading to all of the rank's time */
};

/* A user can write anything into the file, so no figure may be negative or beyond JSON's range. */
#define growth(readings, member)                                                                   \
	((double)MIN((readings)->last->member -                                                    \
			     MIN((readings)->start->member, (readings)->last->member),             \
		     (uint64_t)1 << 62))
#define growth_s(readings, member) (growth(readings, member) / 1e9)

static bool knows(const struct readings *readings, enum rank_counter_group group)
{
	return readings->start->known & readings->last->known & group;
}

/* The kernel counts the bytes of sockets too if MPI uses read() and write() on them, but not if it
 * uses send() and recv(). What has reached storage is a file's in either case. */
static double file_bytes(double all_bytes, double storage_bytes, uint64_t on_node_bytes,
			 uint64_t off_node_bytes)
{
	double tcp_bytes = (double)on_node_bytes + (double)off_node_bytes;

	return MAX(all_bytes - tcp_bytes, MIN(storage_bytes, all_bytes));
}

static void read_bytes(struct usage *usage, const struct readings *readings)
{
	const struct rank_tcp *tcp = &readings->raw->tcp;

	usage->read_bytes =
		file_bytes(growth(readings, read_bytes), growth(readings, fetched_bytes),
			   tcp->on_node.received_bytes, tcp->off_node.received_bytes);
	usage->written_bytes =
		file_bytes(growth(readings, written_bytes), growth(readings, stored_bytes),
			   tcp->on_node.sent_bytes, tcp->off_node.sent_bytes);
	usage->io_calls = growth(readings, io_calls);
}

/* Threads that have ended are missing from the last reading, but the watcher may have seen them. */
static void read_threads(struct usage *usage, const struct readings *readings)
{
	struct readings watched = {readings->raw, readings->start, &readings->raw->watched.latest,
				   1};

	usage->main_cpu_s = MIN(growth_s(readings, main_cpu_ns), usage->cpu_s);
	usage->main_starved_s = growth_s(readings, main_starved_ns);
	usage->starved_s = usage->main_starved_s +
			   MAX(growth_s(readings, starved_ns), growth_s(&watched, starved_ns));
	usage->threads =
		(uint32_t)CLAMP(MAX(readings->last->threads, watched.last->threads), 1, INT32_MAX);
}

static bool has_mpi_file_calls(const struct run *run)
{
	pointers_for_each(const struct call_site, site, run->sites)
		if (function_class(site->name) == CALL_FILE)
			return true;
	return false;
}

/* Returns the main thread's CPU time in reading and writing. Its time in the kernel beyond all its
 * time in MPI is surely outside MPI, and the bytes say how much of that can be I/O. */
static double file_cpu_s(const struct run *run, const struct readings *readings)
{
	const struct rank *rank = run_rank(run, 0);
	double bytes = readings->scale * (rank->usage.read_bytes + rank->usage.written_bytes);
	double system_s = readings->scale * growth_s(readings, main_system_ns);
	double least_s = has_mpi_file_calls(run) ? 0 : bytes / FASTEST_BYTES_PER_S;
	double most_s = bytes / SLOWEST_BYTES_PER_S +
			readings->scale * growth(readings, io_calls) * SLOWEST_CALL_S;

	return MIN(MIN(system_s, most_s), MAX(system_s - rank->mpi_s, least_s));
}

/* Returns how long the main thread can have been blocked although no sample has found it so. Time
 * that interrupts or a hypervisor have taken looks blocked too, and is not to count. */
static double max_unseen_s(const struct readings *readings, double all_s)
{
	return MAX(all_s / (1 + (double)readings->raw->watched.all_samples),
		   readings->scale * growth(readings, main_waits) * MAX_UNSEEN_WAIT_S);
}

static bool waits_were_for_storage(const struct readings *readings)
{
	double waits = growth(readings, main_waits);

	return waits >= FEW_IO_CALLS && growth(readings, io_calls) >= FEW_IO_CALLS &&
	       growth(readings, fetched_bytes) + growth(readings, stored_bytes) >=
		       waits * MIN_BYTES_PER_FILE_WAIT;
}

/* The time for which the main thread was blocked is exact, and the watcher's samples divide it.
 * Most MPIs never block, so without samples as much as can be is taken to lie outside MPI. */
static void divide_work(struct run *run, const struct readings *readings)
{
	struct rank *rank = run_rank(run, 0);
	struct usage *usage = &rank->usage;
	const uint64_t *samples = readings->raw->watched.blocked_samples;
	double on_file = (double)samples[RANK_BLOCKED_ON_FILE];
	double outside = on_file + (double)samples[RANK_BLOCKED_OTHERWISE];
	double in_mpi = (double)samples[RANK_BLOCKED_IN_MPI];
	double all_s = rank_running_s(rank);
	double work_s = all_s - rank->mpi_s;
	double blocked_s =
		MAX(all_s - readings->scale * (usage->main_cpu_s + usage->main_starved_s), 0);
	double outside_s = in_mpi > 0 ? blocked_s * outside / (outside + in_mpi) : blocked_s;

	outside_s = MIN(MAX(outside_s, blocked_s - rank->mpi_s), work_s);
	if (outside == 0)
		outside_s = MIN(outside_s, max_unseen_s(readings, all_s));
	if (outside > 0)
		usage->asleep_s = outside_s * (1 - on_file / outside);
	else if (waits_were_for_storage(readings))
		usage->asleep_s = 0;
	else if (growth(readings, io_calls) < FEW_IO_CALLS ||
		 outside_s < LITTLE_BLOCKED_SHARE * all_s)
		usage->asleep_s = outside_s;
	else
		return;
	usage->file_s =
		outside_s - usage->asleep_s + MIN(file_cpu_s(run, readings), work_s - outside_s);
}

static const char *name_or_null(const char *name, size_t size_bytes)
{
	g_autofree char *text = g_strndup(name, size_bytes);

	return text[0] ? intern_text(text) : NULL;
}

static struct tcp_traffic tcp_of(const struct rank_tcp *raw)
{
	uint64_t off_node_bytes = MIN(raw->off_node.sent_bytes, INT64_MAX);

	return (struct tcp_traffic){
		.on_node_bytes = MIN(raw->on_node.sent_bytes, INT64_MAX),
		.off_node_bytes = off_node_bytes,
		.beside_rdma_bytes = raw->rdma_device[0] ? off_node_bytes : 0,
		.on_node_interface =
			name_or_null(raw->on_node.interface, sizeof(raw->on_node.interface)),
		.off_node_interface =
			name_or_null(raw->off_node.interface, sizeof(raw->off_node.interface)),
		.rdma_device = name_or_null(raw->rdma_device, sizeof(raw->rdma_device)),
	};
}

static void read_counters(struct run *run, const struct rank_header *header, double tick_s)
{
	const struct rank_usage *raw = rank_usage_of(header);
	struct rank *rank = run_rank(run, 0);
	struct usage *usage = &rank->usage;
	bool is_whole = rank->finalized && raw->end.at_ticks;
	struct readings readings = {raw, &raw->start, is_whole ? &raw->end : &raw->watched.latest,
				    1};
	double all_s = rank_running_s(rank);
	double covered_s = tick_s * (double)rank_ticks_between(header, header->start.ticks,
							       readings.last->at_ticks);

	if (!raw->start.at_ticks || covered_s <= MIN_COVERED_SHARE * all_s)
		return;
	usage->peak_memory_bytes = MIN(readings.last->peak_memory_bytes, INT64_MAX);
	if (!is_whole) {
		usage->covered_s = covered_s;
		readings.scale = all_s / covered_s;
	}
	usage->cpu_s = growth_s(&readings, cpu_ns);
	usage->system_s = MIN(growth_s(&readings, system_ns), usage->cpu_s);
	if (knows(&readings, RANK_KNOWS_IO))
		read_bytes(usage, &readings);
	if (knows(&readings, RANK_KNOWS_THREADS))
		read_threads(usage, &readings);
	if (knows(&readings, RANK_KNOWS_IO) && knows(&readings, RANK_KNOWS_THREADS))
		divide_work(run, &readings);
}

void rank_usage_read(struct run *run, const struct rank_header *header, double tick_s)
{
	const struct rank_usage *raw = rank_usage_of(header);

	run_rank(run, 0)->usage = USAGE_UNKNOWN;
	if (!raw)
		return;
	run->start_unix_ms = (int64_t)(raw->start_unix_ns / 1000000);
	run->cpus_per_task = MIN(raw->cpus_per_task, INT32_MAX);
	run->has_gpus = raw->flags & RANK_HAS_GPUS;
	run->has_openmp = raw->flags & RANK_HAS_OPENMP;
	run->tcp = tcp_of(&raw->tcp);
	read_counters(run, header, tick_s);
}

void rank_usage_read_progress(struct run *run, const struct rank_header *header, double tick_s,
			      uint64_t last_ticks)
{
	const struct rank_progress *raw = rank_progress_of(header);
	struct rank *rank = run_rank(run, 0);
	const struct current_call *call = &rank->current_call;

	if (!raw)
		return;
	if (!header->checksum && last_ticks <= raw->quiet.expiry_ticks)
		rank->quiet_s = tick_s * (double)rank_ticks_between(header, raw->quiet.from_ticks,
								    raw->quiet.to_ticks);
	/* The rank has moved on since the watcher's last look. */
	if (call->name && function_class(call->name) != CALL_POLL &&
	    call->seconds < rank->quiet_s / 2)
		rank->quiet_s = 0;
	if (raw->outcome.actions && raw->outcome.at_ticks > header->start.ticks)
		run->stall = (struct noticed_stall){
			raw->outcome.stalled_ms / 1e3,
			tick_s * (double)(raw->outcome.at_ticks - header->start.ticks),
			raw->outcome.actions & STALL_CANCEL};
}
