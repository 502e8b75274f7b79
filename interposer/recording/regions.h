/* Keeps the figures of the program's regions in the rank file, for the job option `regions`:
 * see common/rank_regions.h. An MPI call costs no more with regions. Instead, entering or leaving
 * one adds up the statistics of all call sites, and gives each open region what they have grown by.
 *
 * The caller serializes these functions, and sets this_thread.is_busy around them. */
#pragma once

#include "common/rank_regions.h"
#include "interposer/util/base.h"

/* Copies the name of a region from ADDRESS, which may be invalid, to NAME. The text ends at a NUL
 * or after MAX_BYTES, and blanks at its end are dropped. A long name is cut short. Returns false if
 * there is no text at ADDRESS. */
bool regions_read_name(char name[RANK_REGION_NAME_BYTES], word address, size_t max_bytes);

/* Enters the region NAME, or leaves it. Leaving a region that is not open does nothing. Only the
 * main thread, which started MPI, may call this. */
void regions_mark(const char *name, bool enters);

/* Brings the open regions up to date, before the measured interval ends. */
void regions_update(void);

/* Zeroes the figures of all regions, after sites_reset(). An open region stays open. */
void regions_reset(void);
