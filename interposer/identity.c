#include "interposer/identity.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "interposer/system.h"

/* Hydra, MPICH's launcher, exports nothing that names the run. But each rank holds a socket to a
 * proxy, and all the proxies of a run have the launcher's port on their command lines. */
static bool name_run_by_hydra(char *id, size_t size)
{
	static const char option[] = "--control-port";
	const char *fd = getenv("PMI_FD");
	struct ucred proxy;
	socklen_t proxy_size = sizeof(proxy);
	char path[64];
	char words[4096];
	size_t length;
	const char *found;

	if (!fd || getsockopt(decimal_at(fd), SOL_SOCKET, SO_PEERCRED, &proxy, &proxy_size) < 0)
		return false;
	snprintf(path, sizeof(path), "/proc/%d/cmdline", (int)proxy.pid);
	length = small_file_read(path, words, sizeof(words));
	found = memmem(words, length, option, sizeof(option));
	if (found)
		snprintf(id, size, "hydra:%.256s", found + sizeof(option));
	return found != NULL;
}

static const char *variable(const char *name)
{
	const char *value = getenv(name);

	return value ? value : "";
}

/* All the ranks of a run must reach the same name without exchanging a message. */
static void name_run(struct rank_header *header)
{
	char *id = header->run_id;
	size_t size = sizeof(header->run_id);

	if (header->size == 1)
		snprintf(id, size, "process:%s:%d", header->host, (int)getpid());
	else if (name_run_by_hydra(id, size))
		return;
	else if (*variable("PMIX_NAMESPACE"))
		snprintf(id, size, "pmix:%s", variable("PMIX_NAMESPACE"));
	else if (*variable("PMI_JOBID"))
		snprintf(id, size, "pmi:%s", variable("PMI_JOBID"));
	else
		snprintf(id, size, "step:%s.%s", variable("SLURM_JOB_ID"),
			 variable("SLURM_STEP_ID"));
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

void identity_describe(struct rank_header *header)
{
	gethostname(header->host, sizeof(header->host) - 1);
	snprintf(header->program, sizeof(header->program), "%s", program_invocation_short_name);
	read_command(header->command, sizeof(header->command));
	sched_getaffinity(0, sizeof(header->cpus), (cpu_set_t *)header->cpus);
	name_run(header);
}
