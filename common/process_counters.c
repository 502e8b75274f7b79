#include "common/process_counters.h"

#include <stdio.h>
#include <time.h>

#include "common/process_stat.h"
#include "common/small_file.h"

#define NS_PER_S UINT64_C(1000000000)

/* A thread has really run if it has wanted a CPU for 1/100 of the time, and for at least 10 ms.
 * The helper threads of an MPI stay far below that. */
#define BUSY_THREAD_DIVISOR 100
#define BUSY_THREAD_MIN_NS 10000000

/* The CPU-time clock of a process, as clock_getcpuclockid() makes it. Older versions of glibc have
 * that function in librt. */
#define CPU_CLOCK_OF(pid) ((clockid_t)(~(pid) << 3 | 2))

struct reading {
	char directory[32]; /* of the process, in /proc */
	uint32_t main_tid;
	uint64_t min_busy_ns;
	struct rank_counters *counters;
	char text[4096]; /* of the file that was read last */
};

static const char *read_file(struct reading *reading, const char *name)
{
	char path[96];

	snprintf(path, sizeof(path), "%s/%s", reading->directory, name);
	small_file_read(path, reading->text, sizeof(reading->text));
	return reading->text;
}

static const char *read_thread_file(struct reading *reading, uint32_t tid, const char *name)
{
	char path[48];

	snprintf(path, sizeof(path), "task/%u/%s", tid, name);
	return read_file(reading, path);
}

static uint64_t ns_of_clock_ticks(uint64_t ticks)
{
	return ticks * (NS_PER_S / (uint64_t)sysconf(_SC_CLK_TCK));
}

static void read_thread(const char *name, void *data)
{
	struct reading *reading = data;
	struct rank_counters *counters = reading->counters;
	uint32_t tid = (uint32_t)take_number(&name);
	const char *text = read_thread_file(reading, tid, "schedstat");
	uint64_t cpu_ns = take_number(&text);
	uint64_t starved_ns = take_number(&text);

	if (tid == reading->main_tid) {
		counters->main_cpu_ns = cpu_ns;
		counters->main_starved_ns = starved_ns;
		/* A kernel without these counters has no such file, or prints zeros. The third
		 * number says how often the thread has got a CPU. */
		counters->known |= take_number(&text) ? RANK_KNOWS_THREADS : 0;
		return;
	}
	/* On a full node, the sampler's waits for a CPU would make it pass for a busy thread. */
	if (cpu_ns + starved_ns >= BUSY_THREAD_MIN_NS &&
	    strcmp(read_thread_file(reading, tid, "comm"), SAMPLER_THREAD_NAME "\n") == 0)
		return;
	counters->starved_ns += starved_ns;
	counters->threads += cpu_ns + starved_ns >= reading->min_busy_ns;
	if (cpu_ns + starved_ns > counters->busiest_ns)
		counters->busiest_ns = cpu_ns + starved_ns;
}

static void read_threads(struct reading *reading)
{
	struct process_stat main_thread =
		process_stat_parse(read_thread_file(reading, reading->main_tid, "stat"));
	char path[48];

	reading->counters->cpu_ns += ns_of_clock_ticks(main_thread.children_time);
	reading->counters->main_system_ns = ns_of_clock_ticks(main_thread.system_time);
	reading->counters->system_ns =
		ns_of_clock_ticks(process_stat_parse(read_file(reading, "stat")).system_time);
	reading->counters->threads = 1;
	snprintf(path, sizeof(path), "%s/task", reading->directory);
	small_directory_visit(path, read_thread, reading);
}

static void read_io(struct reading *reading)
{
	struct rank_counters *counters = reading->counters;
	const char *text = read_file(reading, "io");

	counters->read_bytes = number_after(text, "rchar:");
	counters->written_bytes = number_after(text, "wchar:");
	counters->io_calls = number_after(text, "syscr:") + number_after(text, "syscw:");
	counters->fetched_bytes = number_after(text, "\nread_bytes:");
	counters->stored_bytes = number_after(text, "\nwrite_bytes:");
	counters->known |= text[0] ? RANK_KNOWS_IO : 0;
}

/* The counts of context switches in that file are those of the process's first thread. */
static void read_status(struct reading *reading)
{
	const char *text = read_file(reading, "status");

	reading->counters->peak_memory_bytes = 1024 * number_after(text, "\nVmHWM:");
	if (number_after(text, "\nPid:") == reading->main_tid)
		reading->counters->main_waits =
			(uint32_t)number_after(text, "\nvoluntary_ctxt_switches:");
}

bool process_counters_read(uint32_t pid, uint32_t main_tid, const struct rank_counters *start,
			   uint64_t elapsed_ns, struct rank_counters *counters)
{
	struct reading reading = {"/proc/self", main_tid, elapsed_ns / BUSY_THREAD_DIVISOR,
				  .counters = counters};
	struct timespec cpu;

	if (pid)
		snprintf(reading.directory, sizeof(reading.directory), "/proc/%u", pid);
	if (reading.min_busy_ns < BUSY_THREAD_MIN_NS)
		reading.min_busy_ns = BUSY_THREAD_MIN_NS;
	/* A pool of threads may have run before MPI started, as that of OpenBLAS does. */
	reading.min_busy_ns += start ? start->busiest_ns : 0;
	if (clock_gettime(CPU_CLOCK_OF(pid), &cpu) < 0)
		return false;
	*counters = (struct rank_counters){.cpu_ns = (uint64_t)cpu.tv_sec * NS_PER_S +
						     (uint64_t)cpu.tv_nsec};
	/* A rank's own reading of /proc must lie outside the time between its two counts of I/O. */
	if (start)
		read_io(&reading);
	read_threads(&reading);
	read_status(&reading);
	if (!start) {
		read_io(&reading);
		counters->read_bytes += strlen(reading.text);
		counters->io_calls++;
	}
	return true;
}
