/* Reads the summaries that released versions have written, from tests/samples. */
#pragma once

#include "reporter/codec/summary_reader.h"

/* Returns the line in the file NAME, which the caller frees. */
static inline char *stored_summary_line(const char *name)
{
	g_autofree char *path = g_test_build_filename(G_TEST_DIST, "samples", name, NULL);
	char *line = NULL;

	g_assert_true(g_file_get_contents(path, &line, NULL, NULL));
	return g_strchomp(line);
}

static inline struct summary stored_summary(const char *name)
{
	g_autofree char *line = stored_summary_line(name);
	struct summary summary;

	g_assert_cmpint(summary_parse(line, &summary), ==, COMMENT_OURS);
	return summary;
}
