#include "reporter/commands/check/checks.h"

#include <stdio.h>

#include "reporter/slurm/installation.h"
#include "reporter/util/format.h"
#include "reporter/util/subprocess.h"

void check_note(struct checks *checks, enum verdict verdict, const char *topic, const char *format,
		...)
{
	static const char *const names[] = {"ok", "warning", "FAULT"};
	g_autofree char *text = NULL;
	g_autofree char *safe = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	safe = format_printable(text);
	checks->counts[verdict]++;
	if (checks->node)
		printf("%s\t%d\t%s\t%s\n", checks->node, verdict, topic, safe);
	else
		printf("%-8s%-11s%s\n", names[verdict], topic, safe);
	fflush(stdout);
}

bool check_srun(const struct placement *placement, const char *const words[], char **output,
		char **messages)
{
	g_auto(GStrv) environment = client_environment_for_srun();
	const char *options[8] = {"--job-name=mpi-profile-check", "--time", "2"};
	const char **next = options + g_strv_length((char **)options);
	struct subprocess srun = {installation_command("srun"), .environment = environment};
	g_autofree const char **arguments = NULL;
	g_autoptr(GError) error = NULL;
	int status = -1;

	if (placement->partition) {
		*next++ = "--partition";
		*next++ = placement->partition;
	}
	if (placement->account) {
		*next++ = "--account";
		*next = placement->account;
	}
	arguments = subprocess_join(options, words);
	srun.arguments = arguments;
	if (!subprocess_run(&srun, output, messages, &status, &error)) {
		*output = g_strdup("");
		*messages = g_strdup(error->message);
	}
	g_strdelimit(g_strstrip(*messages), "\n", ' ');
	return status == 0;
}
