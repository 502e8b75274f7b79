/* What an MPI function does, by its name. */
#pragma once

#include <stdbool.h>

enum call_class {
	CALL_POINT_TO_POINT,
	CALL_COLLECTIVE,
	CALL_ONE_SIDED,
	CALL_FILE,
	CALL_COMPLETION, /* waits for requests of any of those */
	CALL_POLL,	 /* asks, and returns at once */
	CALL_LIFECYCLE,
	CALL_OTHER,
	CALL_CLASS_COUNT
};

enum {
	CALL_CLASSES_WITH_BYTES = CALL_FILE + 1
};

enum call_class function_class(const char *name);

/* As the JSON has it. For the classes with bytes. */
const char *call_class_name(enum call_class class);

/* The calls that start and end MPI lie outside a rank's elapsed time. */
bool is_init_or_finalize(const char *name);

/* MPI_Barrier and the MPI_All... collectives, whose time is split into waiting and transfer. */
bool function_synchronizes(const char *name);

/* One of those, with the same bytes on all ranks. */
bool function_has_even_bytes(const char *name);

/* It starts a transfer, and leaves the waiting to another call. */
bool function_is_nonblocking(const char *name);

bool function_starts_persistent(const char *name);
