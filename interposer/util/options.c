#include "interposer/util/options.h"

#include <stdlib.h>
#include <string.h>

#include "common/mpip_variable.h"
#include "common/name_list.h"
#include "common/rank_file.h"
#include "common/task_env.h"
#include "interposer/util/system.h"

struct options options;

/* Applies mpiP's -o (start paused) and -k (depth), unless the job has set a depth itself. In a job
 * that has not asked to be profiled, MPIP is meant for a real mpiP, and is ignored. */
static void read_mpip_options(bool has_depth)
{
	struct mpip_option option = {.rest = getenv(MPIP_VARIABLE)};
	bool may_deepen = !has_depth && !name_list_has(getenv(TASK_ENV_DENIED), "depth");

	while (option.rest && !options.is_silent && mpip_next_option(&option)) {
		unsigned depth = (unsigned)parse_decimal(option.value);

		options.starts_paused |= option.letter == 'o';
		if (option.letter == 'k' && may_deepen)
			options.depth = depth < 1		 ? 1
					: depth < RANK_MAX_DEPTH ? depth
								 : RANK_MAX_DEPTH;
	}
}

void options_read(void)
{
	const char *list = getenv(TASK_ENV_OPTIONS);
	const char *depth = list ? strstr(list, JOB_OPTION_DEPTH) : NULL;
	const char *stall = list ? strstr(list, JOB_OPTION_STALL) : NULL;
	unsigned number = depth ? (unsigned)parse_decimal(depth + strlen(JOB_OPTION_DEPTH)) : 1;

	options.depth = number >= 1 && number <= RANK_MAX_DEPTH ? number : 1;
	options.ignores_pcontrol = options.is_silent = getenv(TASK_ENV_BY_DEFAULT) != NULL;
	options.is_excluded = name_list_has(getenv(TASK_ENV_EXCLUDED), __progname);
	options.records_command = !getenv(TASK_ENV_NO_COMMANDS);
	options.starts_paused =
		!options.ignores_pcontrol && list && strstr(list, JOB_OPTION_PAUSED);
	options.takes_samples = list && strstr(list, JOB_OPTION_SAMPLE);
	options.keeps_trace = list && strstr(list, JOB_OPTION_TRACE);
	options.has_regions = list && strstr(list, JOB_OPTION_REGIONS);
	options.stall_ms = stall ? (unsigned)parse_decimal(stall + strlen(JOB_OPTION_STALL)) : 0;
	options.cancels = stall && strstr(list, JOB_OPTION_CANCEL);
	read_mpip_options(depth != NULL);
	options.uses_outer_body = options.keeps_trace || options.depth > 1;
}
