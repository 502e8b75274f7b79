/* The output of `mpi-profile diff`, which compares two jobs, A (BEFORE) and B (AFTER): first their
 * overall figures, and then the MPI functions and call sites whose time has changed most. A call
 * site is one MPI function as called from one source location. */
#pragma once

#include "reporter/analysis/budget.h"
#include "reporter/analysis/comparison.h"
#include "reporter/util/text_buffer.h"

/* Returns the comparison as text for a terminal. NAMES are the two jobs as the user has named them.
 * SHOWS_ALL lists every function and call site. The caller frees the text with g_free(). */
char *diff_text(const struct comparison *comparison, char *const names[SIDES], bool shows_all);

/* Returns the whole comparison as indented JSON, without a final newline. The text is from Jansson,
 * so the caller frees it with free(). */
char *diff_json(const struct comparison *comparison);

/* The rest are the parts of the text that the HTML page has too. Their strings are temporary
 * strings of OUT. */

#define DIFF_NOTE "Times and calls are means over ranks; the largest changes come first."

/* One figure of both jobs. */
struct diff_row {
	const char *title, *before, *after, *change;
};

struct change_texts {
	const char *times[SIDES], *counts[SIDES];
	const char *change, *location;
};

/* Appends two lines about the job that is called LETTER. */
void diff_describe_job(struct text_buffer *out, char letter, const char *name,
		       const struct profile *profile, const struct budget *budget);

/* These return a new array of struct diff_row: the jobs' overall figures, and their budgets. */
GArray *diff_figure_rows(struct text_buffer *out, const struct comparison *comparison,
			 const struct budget *budget_before, const struct budget *budget_after);
GArray *diff_share_rows(struct text_buffer *out, const struct budget *before,
			const struct budget *after);

const char *diff_speedup_text(struct text_buffer *out, const struct comparison *comparison);

/* Returns why the budgets may not be comparable, or NULL. */
const char *diff_budget_warning(struct text_buffer *out, const struct budget *before,
				const struct budget *after);

struct change_texts diff_change_texts(struct text_buffer *out, const struct change *change);
