/* Recording starts when MPI_Init returns and ends when MPI_Finalize is entered. Until an MPI
 * starts, the library does nothing at all. */
#pragma once

#include "common/rank_file.h"
#include "interposer/base.h"
#include "interposer/call_ids.h"

/* Returns whether this call is to start a profile. If so, lifecycle_after_init() must follow. */
bool lifecycle_before_init(struct clock_pair *before);
void lifecycle_after_init(enum call_id id, const void *caller, const struct clock_pair *before,
			  bool succeeded);

/* Returns the site to hand to lifecycle_after_finalize(), or NULL if nothing was being recorded. */
struct rank_site *lifecycle_before_finalize(enum call_id id, const void *caller);
void lifecycle_after_finalize(struct rank_site *site);
