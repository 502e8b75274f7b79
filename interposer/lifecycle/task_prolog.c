#include "interposer/lifecycle/task_prolog.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "common/rank_file.h"
#include "common/task_env.h"
#include "interposer/util/system.h"

COLD static void set_marker(const char *spool, int task, bool is_wanted)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/" RANK_PROLOG_PREFIX "%d", spool, task);
	if (is_wanted)
		syscall(SYS_mknodat, AT_FDCWD, path, S_IFREG | 0600, 0);
	else
		unlink(path);
}

/* Tells the TaskProlog from the children of the task's program. The task is the parent of both, but
 * is still slurmstepd only while the TaskProlog runs. */
static bool is_still_slurmstepd(int task)
{
	char path[32];
	char name[32];

	snprintf(path, sizeof(path), "/proc/%d/comm", task);
	small_file_read(path, name, sizeof(name));
	return strcmp(name, "slurmstepd\n") == 0;
}

void task_prolog_note_start(void)
{
	/* Slurm sets this for the TaskProlog, and leaves it set for the task. */
	const char *context = getenv("SLURM_SCRIPT_CONTEXT");
	const char *spool;
	const char *task_id;
	int task;

	if (!context || strcmp(context, "prolog_task") != 0)
		return;
	spool = getenv(TASK_ENV_SPOOL);
	task_id = getenv("SLURM_TASK_PID");
	task = task_id ? parse_decimal(task_id) : 0;
	if (spool && getpid() == task)
		set_marker(spool, task, false);
	else if (spool && getppid() == task && is_still_slurmstepd(task))
		set_marker(spool, task, true);
}
