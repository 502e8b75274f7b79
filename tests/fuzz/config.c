#include <string.h>

#include "common/config.h"
#include "common/task_env.h"
#include "tests/fuzz/fuzz.h"

/* The input is the file, the words of the plugstack line, and the list of a job's options. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int fd = fuzz_file(data, size);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
	g_autofree char *text = g_strndup((const char *)data, size);
	/* With the key "config", the words could have any file opened. */
	g_autofree char *lower = g_ascii_strdown(text, -1);
	g_auto(GStrv) words = g_strsplit(strstr(lower, "config") ? "" : text, " ", -1);
	char options[JOB_OPTIONS_BYTES];
	char again[JOB_OPTIONS_BYTES];
	static struct config config;
	struct error_text error = {""};

	if (config_load(&config, path, (int)g_strv_length(words), words, &error) < 0)
		g_assert(error.text[0]);
	close(fd);
	g_assert(config.spool_dir[0] == '/' && config.library[0] == '/' &&
		 config.reporter[0] == '/');
	g_assert(config.store_dir[0] == '/' || !config.store_dir[0]);
	if (job_options_parse(text, config.stall_s, options, &error) == 0)
		g_assert(job_options_parse(options, 0, again, &error) == 0 &&
			 strcmp(options, again) == 0);
	return 0;
}
