#include "reporter/commands/check/checks.h"

#include <stdio.h>

#include "reporter/slurm/installation.h"
#include "reporter/util/format.h"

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
	g_autoptr(GPtrArray) command = g_ptr_array_new();
	g_autoptr(GError) error = NULL;
	const char *const options[][2] = {
		{installation_command("srun"), "--job-name=mpi-profile-check"},
		{"--time", "2"},
		{"--partition", placement->partition},
		{"--account", placement->account},
	};
	int status = -1;

	for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
		if (options[i][1]) {
			g_ptr_array_add(command, (char *)options[i][0]);
			g_ptr_array_add(command, (char *)options[i][1]);
		}
	}
	do
		g_ptr_array_add(command, (char *)*words);
	while (*words++);
	if (!g_spawn_sync(NULL, (char **)command->pdata, environment, G_SPAWN_SEARCH_PATH, NULL,
			  NULL, output, messages, &status, &error)) {
		*output = g_strdup("");
		*messages = g_strdup(error->message);
	}
	g_strdelimit(g_strstrip(*messages), "\n", ' ');
	return status == 0;
}
