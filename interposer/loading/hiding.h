/* A module that is loaded after MPI has started may ask for a function that this MPI lacks, through
 * a weak reference or dlsym. There is no later moment at which weak.h could put that right. */
#pragma once

void hiding_clear_weak_references(void);

/* Hides our C symbols from the loader where LIBRARY has none of the name. */
void hiding_hide_symbols(const void *library);
