#include "spank-plugin/step_events.h"

#include <slurm/slurm.h>
#include <stdlib.h>
#include <unistd.h>

#include "spank-plugin/spool.h"

static struct spool_event event_of_step(spank_t spank)
{
	uint32_t step_id = 0;

	spank_get_item(spank, S_JOB_STEPID, &step_id);
	return (struct spool_event){
		.step = step_id > SLURM_MAX_NORMAL_STEP_ID ? SPOOL_STEP_UNNUMBERED : step_id};
}

/* Slurm lists the cores as in "0-3,8". */
static uint32_t count_cores(spank_t spank)
{
	char *list = NULL;
	uint32_t count = 0;

	if (spank_get_item(spank, S_JOB_ALLOC_CORES, &list) != ESPANK_SUCCESS)
		return 0;
	for (; list && *list >= '0' && *list <= '9'; list += *list == ',') {
		unsigned long first = strtoul(list, &list, 10);
		unsigned long last = *list == '-' ? strtoul(list + 1, &list, 10) : first;

		count += (uint32_t)(last - first + 1);
	}
	return count;
}

static uint64_t memory_limit_bytes(spank_t spank)
{
	uint64_t mebibytes = 0;

	if (spank_get_item(spank, S_JOB_ALLOC_MEM, &mebibytes) == ESPANK_SUCCESS && mebibytes)
		return mebibytes << 20;
	return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

void step_events_note_start(spank_t spank, const char *ranks_dir)
{
	struct spool_event event = event_of_step(spank);

	event.cores = count_cores(spank);
	event.memory_bytes = memory_limit_bytes(spank);
	spool_add_event(ranks_dir, &event);
}

void step_events_note_task_exit(spank_t spank, const char *ranks_dir)
{
	struct spool_event event = event_of_step(spank);
	int wait_status = 0;
	pid_t pid = 0;

	spank_get_item(spank, S_TASK_EXIT_STATUS, &wait_status);
	spank_get_item(spank, S_TASK_PID, &pid);
	event.pid = (uint32_t)pid;
	event.wait_status = (uint32_t)wait_status;
	if (event.pid && event.wait_status)
		spool_add_event(ranks_dir, &event);
}
