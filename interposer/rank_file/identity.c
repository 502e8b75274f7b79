#include "interposer/rank_file/identity.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "common/mpip_variable.h"
#include "common/process_stat.h"
#include "interposer/loading/loader.h"
#include "interposer/util/options.h"
#include "interposer/util/system.h"

/* Returns the argument after OPTION, or NULL. ARGUMENTS is a command line, each word with its
 * NUL. */
static const char *value_of(const char *option, const char *arguments, size_t length)
{
	const char *found = memmem(arguments, length, option, strlen(option) + 1);

	return found ? found + strlen(option) + 1 : NULL;
}

/* Hydra, MPICH's launcher, exports nothing that names the run. But each rank holds a socket to a
 * proxy, and all the proxies of a run have the launcher's port on their command lines. A world
 * that was spawned has the same port, but a group of its own. */
static bool name_run_by_hydra(char *id, size_t size)
{
	const char *fd = getenv("PMI_FD");
	struct ucred proxy;
	socklen_t proxy_size = sizeof(proxy);
	char path[64];
	char arguments[4096];
	size_t length;
	const char *port;
	const char *group;

	if (!fd || getsockopt(parse_decimal(fd), SOL_SOCKET, SO_PEERCRED, &proxy, &proxy_size) < 0)
		return false;
	snprintf(path, sizeof(path), "/proc/%d/cmdline", (int)proxy.pid);
	length = small_file_read(path, arguments, sizeof(arguments));
	port = value_of("--control-port", arguments, length);
	group = value_of("--pgid", arguments, length);
	if (port && group && parse_decimal(group) > 0)
		snprintf(id, size, "hydra:%.256s/%d", port, parse_decimal(group));
	else if (port)
		snprintf(id, size, "hydra:%.256s", port);
	return port != NULL;
}

static const char *variable(const char *name)
{
	const char *value = getenv(name);

	return value ? value : "";
}

/* All the ranks of a run must arrive at the same id without exchanging a message, and a run that
 * goes on at the same time must arrive at another. On a Cray, PMI_JOBID is merely the job's id. */
static void name_run(struct rank_header *header)
{
	char *id = header->run_id;
	size_t size = sizeof(header->run_id);

	if (header->size == 1)
		snprintf(id, size, "process:%s:%d", header->host, (int)getpid());
	else if (name_run_by_hydra(id, size))
		return;
	else if (*variable("I_MPI_HYDRA_UUID") && *variable("PMI_FD"))
		snprintf(id, size, "intel:%s/%s", variable("I_MPI_HYDRA_UUID"),
			 variable("HYDRA_BSTRAP_PGID"));
	else if (*variable("PMIX_NAMESPACE"))
		snprintf(id, size, "pmix:%s", variable("PMIX_NAMESPACE"));
	else if (*variable("PALS_APID"))
		snprintf(id, size, "pals:%s", variable("PALS_APID"));
	else if (*variable("PMI_JOBID") &&
		 strcmp(variable("PMI_JOBID"), variable("SLURM_JOB_ID")) != 0)
		snprintf(id, size, "pmi:%s", variable("PMI_JOBID"));
	else
		snprintf(id, size, "step:%s.%s", variable("SLURM_JOB_ID"),
			 variable("SLURM_STEP_ID"));
}

/* The ids of Slurm's special steps, such as salloc's shell, have ten digits or are negative. The
 * batch script has -5 in Slurm 26.05, and none in 24.11. */
static uint32_t find_step(void)
{
	const char *id = variable("SLURM_STEP_ID");

	if (strcmp(id, "-5") == 0)
		return RANK_STEP_BATCH;
	if (id[0] == '-' || strlen(id) >= 10)
		return RANK_STEP_NONE;
	if (id[0])
		return (uint32_t)parse_decimal(id) + 1;
	return strcmp(variable("ENVIRONMENT"), "BATCH") == 0 && *variable("SLURM_JOB_ID")
		       ? RANK_STEP_BATCH
		       : RANK_STEP_NONE;
}

static void read_command(char *command, size_t size)
{
	size_t length = small_file_read("/proc/self/cmdline", command, size);

	for (size_t i = 0; i + 1 < length; i++)
		if (command[i] == '\0')
			command[i] = ' ';
	if (length == size - 1)
		memcpy(command + size - sizeof("..."), "...", sizeof("..."));
}

/* Returns how many tasks the innermost launcher has started: an mpirun may run in a step of any
 * size. */
static uint32_t count_launched(void)
{
	static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
					    "SLURM_STEP_NUM_TASKS"};

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		if (*variable(names[i]))
			return (uint32_t)parse_decimal(variable(names[i]));
	return 0;
}

/* Returns how many OpenMP threads will share this thread's CPUs, or 0 if that is unknown. A runtime
 * that is told to bind its threads narrows this thread's CPUs, and gives the other threads
 * others. */
static uint32_t count_threads(const void *library)
{
	static const char *const placers[] = {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY",
					      "KMP_AFFINITY"};
	int count = parse_decimal(variable("OMP_NUM_THREADS"));

	for (size_t i = 0; i < sizeof(placers) / sizeof(*placers); i++)
		if (*variable(placers[i]))
			return 0;
	return count > 1 && loader_find("omp_get_max_threads", library) ? (uint32_t)count : 0;
}

static void describe_process(struct rank_process *process)
{
	char text[1024];
	struct stat pid_namespace;

	small_file_read("/proc/self/stat", text, sizeof(text));
	process->pid = (uint32_t)getpid();
	process->start_time = process_stat_parse(text).start_time;
	if (file_status(AT_FDCWD, "/proc/self/ns/pid", &pid_namespace))
		process->pid_namespace = pid_namespace.st_ino;
}

void identity_describe(struct rank_header *header, const void *library)
{
	gethostname(header->host, sizeof(header->host) - 1);
	snprintf(header->program, sizeof(header->program), "%s", __progname);
	if (options.records_command)
		read_command(header->command, sizeof(header->command));
	else
		snprintf(header->command, sizeof(header->command), "%s", __progname);
	sched_getaffinity(0, sizeof(header->cpus), (cpu_set_t *)header->cpus);
	header->host_cpus = (uint32_t)sysconf(_SC_NPROCESSORS_ONLN);
	header->threads = count_threads(library);
	header->launched = count_launched();
	header->step = find_step();
	snprintf(header->mpip, sizeof(header->mpip), "%s", variable(MPIP_VARIABLE));
	name_run(header);
	describe_process((struct rank_process *)rank_process_of(header));
}
