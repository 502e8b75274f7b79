/* The output of `history --html`, which the template history.html lays out. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "reporter/analysis/job_history.h"

/* Prints the page for the compared HISTORY. HEADING is from cluster_json_heading(), and stays the
 * caller's. Each program and size has its latest TOP jobs: 0 means all, and -1 a default number. */
void history_page_print(FILE *to, json_t *heading, const struct job_history *history, int top);
