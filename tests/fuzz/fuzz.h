/* What the libFuzzer targets share. A target aborts where a promise of ours does not hold. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "reporter/analysis/trace/trace_waiting.h"
#include "reporter/analysis/waiting/waiting.h"
#include "reporter/codec/profile_json.h"
#include "reporter/codec/summary_reader.h"
#include "reporter/codec/summary_writer.h"
#include "reporter/model/hot_spots.h"
#include "reporter/render/exports/chrome.h"
#include "reporter/render/exports/folded.h"
#include "reporter/render/html/diff_page.h"
#include "reporter/render/html/job_page.h"
#include "reporter/render/mpip/mpip.h"
#include "reporter/render/text/diff.h"
#include "reporter/render/text/report.h"
#include "reporter/render/text/top.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A descriptor of a file that holds the input. */
static inline int fuzz_file(const uint8_t *data, size_t size)
{
	int fd = memfd_create("input", 0);

	g_assert(pwrite(fd, data, size, 0) == (ssize_t)size);
	return fd;
}

static inline void fuzz_check_printable(char *text)
{
	g_assert(g_utf8_validate(text, -1, NULL));
	for (const char *c = text; *c; c++)
		g_assert(*c == '\n' || !g_ascii_iscntrl(*c));
	g_free(text);
}

static inline void fuzz_use_other_forms(const struct profile *profile)
{
	g_auto(comparison_t) comparison = comparison_of(profile, profile);
	struct mpip_settings settings;
	char *text;
	size_t length;
	FILE *stream = open_memstream(&text, &length);

	job_page_print(stream, profile, &(struct job_page_options){.selection.to_s = INFINITY});
	fflush(stream);
	g_assert(strstr(strstr(text, "<body>"), "<script") > g_strrstr(text, "</footer>"));
	diff_page_print(stream, &comparison, (char *[]){"a", "b"});
	rewind(stream);
	for (unsigned i = 0; i < profile->runs->len; i++) {
		const struct run *run = profile->runs->pdata[i];

		if (mpip_settings_parse(&settings, run->mpip ? run->mpip : "-v -k2", NULL))
			mpip_print(stream, run, &settings);
		if (run->stacks)
			folded_print(stream, run);
		if (run->trace)
			chrome_print(stream, run, (struct trace_selection){.to_s = INFINITY});
	}
	fputc('\0', stream);
	fclose(stream);
	fuzz_check_printable(text);
	fuzz_check_printable(diff_text(&comparison, (char *[]){"a", "b"}, true));
}

/* Whatever has been accepted can be shown safely, and gives a summary that root would take.
 * Returns whether it can also be read back. */
static inline bool fuzz_use(struct profile *profile)
{
	g_autofree char *line = NULL;
	g_autofree char *text = NULL;
	g_autoptr(profile_t) reread = NULL;
	json_auto_t *root = NULL;
	struct summary summary;

	profile_sort(profile);
	text = profile_encode(profile, PROFILE_COMPACT);
	root = json_loads(text, 0, NULL);
	g_assert(root);
	reread = profile_decode(text, NULL);
	for (unsigned i = 0; i < profile->runs->len; i++) {
		struct run *run = profile->runs->pdata[i];

		current_calls_resolve_waits(run);
		if (run->trace)
			trace_waiting_estimate(run);
		else
			waiting_estimate(run, NULL);
		matrix_condense(run, 4);
		if (run->stacks)
			hot_spots_find(run->stacks, &run->frames);
	}
	fuzz_use_other_forms(profile);
	fuzz_check_printable(report_render(profile, false));
	fuzz_check_printable(report_render(profile, true));
	fuzz_check_printable(top_render(profile, reread, false));
	line = summary_render(profile);
	g_assert(summary_parse(line, &summary));
	return reread != NULL;
}
