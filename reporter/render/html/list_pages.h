/* The output of `list --html` and of `nodes --html`. Each is a single page with one table. HEADING
 * is from cluster_json_heading(), and stays the caller's. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "reporter/analysis/past_job.h"

enum {
	LIST_PAGE_ROWS = 2000 /* without --top */
};

/* JOBS is a GArray of struct past_job, which leaves out EXCESS more. COMMENTS counts all jobs by
 * enum comment. */
void list_page_print(FILE *to, json_t *heading, const uint64_t comments[COMMENT_COUNT],
		     const GArray *jobs, unsigned excess);

/* VERDICT is the result in words, and SUSPECTS is a GArray of struct node_verdict. */
void nodes_page_print(FILE *to, json_t *heading, const char *verdict, const GArray *suspects);

/* Returns new values for suspects.html, which the page of `site` has too. */
json_t *suspects_values(const char *verdict, const GArray *suspects);

/* Sets the key "skipped_note" of VALUES to a sentence about the jobs that were skipped, or to null.
 */
void put_skipped_note(json_t *values, const uint64_t comments[COMMENT_COUNT]);
