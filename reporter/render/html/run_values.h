/* The values for the sections about one run (one MPI_COMM_WORLD) on the page of `show --html`. Each
 * function is in a file of its name, and returns a new value for the template that it names. No
 * value grows beyond a bound with the size of the run. RUN must have been through run_sort(). */
#pragma once

#include "reporter/analysis/trace/aligned_trace.h"
#include "reporter/render/html/source_lines.h"

/* For call_sites.html. ID is that of the run on the page. SOURCES is NULL without --source. */
json_t *call_site_values(const struct run *run, const char *id, struct source_files *sources);

/* Returns the id of the row of the call site at INDEX, in the run with ID. The caller frees it. */
char *call_site_anchor(const char *id, unsigned index);

/* For ranks.html. */
json_t *rank_values(const struct run *run);

/* For matrix.html. It is null if the traffic of RUN is unknown. */
json_t *matrix_values(const struct run *run);

/* For samples.html. It is null if RUN has no samples. SHOWS_ALL makes the tables longer. */
json_t *sample_values(const struct run *run, bool shows_all);

/* For trace.html, with a timeline of the SELECTION. It is null if RUN has no trace. */
json_t *trace_values(const struct run *run, struct trace_selection selection);

/* For run.html, an object with the table of regions, the histograms of sizes, and the chart of MPI
 * over time. */
json_t *phase_and_size_values(const struct run *run);
