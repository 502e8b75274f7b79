#include <stdio.h>

#include "reporter/collect/deliver.h"
#include "reporter/collect/finish.h"
#include "reporter/commands/commands.h"
#include "reporter/commands/setup.h"
#include "reporter/log.h"

enum {
	PATIENCE_S = 5
};

static bool flush_job(const struct config *config, const struct ended_job *job)
{
	struct finish finish = {deliver_destination(job, config->store_dir), job->user,
				config->field};
	g_autoptr(GError) error = NULL;

	if (!deliver(job, config->store_dir, &error) || !finish_job(&finish, PATIENCE_S, &error)) {
		log_error(error);
		return false;
	}
	printf("Delivered job %u.\n", job->id);
	return true;
}

int command_flush(char **arguments, GError **error)
{
	const struct command_syntax syntax = {
		.summary =
			"Move the ended jobs in this node's spool to the store, and finish them.\n"
			"Run it as slurmd's user.",
	};
	g_auto(GStrv) operands = setup_parse(arguments, &syntax, error);
	g_autoptr(GArray) jobs = NULL;
	struct config config;
	int status = STATUS_SUCCESS;

	if (!operands || !setup_site(&config, NULL, error))
		return STATUS_ERROR;
	jobs = ended_job_list(config.spool_dir, error);
	if (!jobs)
		return STATUS_ERROR;
	for (unsigned i = 0; i < jobs->len; i++)
		if (!flush_job(&config, &g_array_index(jobs, struct ended_job, i)))
			status = STATUS_ERROR;
	return status;
}
