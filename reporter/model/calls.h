/* What kind of work an MPI function does, looked up by its name. The answers come from
 * common/calls.tbl, from which the interposer's wrappers are generated too.
 *
 * A NAME is that of the C function, such as "MPI_Send". It may be in any letter case, and may end
 * in the "_c" of a large-count form. A name that the table lacks has the class CALL_OTHER and no
 * traits. */
#pragma once

#include <stdbool.h>

/* The groups of functions. The first CALL_CLASSES_WITH_BYTES of them move data. */
enum call_class {
	CALL_POINT_TO_POINT,
	CALL_COLLECTIVE,
	CALL_ONE_SIDED,
	CALL_FILE,
	CALL_COMPLETION, /* MPI_Wait and its variants */
	CALL_POLL,	 /* asks whether something has happened, and returns at once */
	CALL_LIFECYCLE,	 /* starts or ends MPI or a session */
	CALL_OTHER,	 /* all the rest, such as MPI_Send_init and MPI_Comm_split */
	CALL_CLASS_COUNT
};

enum {
	CALL_CLASSES_WITH_BYTES = CALL_FILE + 1
};

/* Returns the class of the function NAME. */
enum call_class function_class(const char *name);

/* Returns the key that stands for CLASS in a profile's JSON, as a static string. CLASS must be less
 * than CALL_CLASSES_WITH_BYTES. */
const char *call_class_name(enum call_class class);

/* Returns whether the function starts or ends MPI or a session. A rank's elapsed time runs from the
 * end of its first such call to the start of its last. */
bool is_init_or_finalize(const char *name);

/* Returns whether the function is a blocking collective that no rank can leave before the last has
 * entered it: MPI_Barrier or one of the MPI_All... family. The time of these calls is split into
 * waiting and transfer. */
bool function_synchronizes(const char *name);

/* Returns whether the function is a synchronizing collective with a payload that is the same on all
 * ranks, such as MPI_Allreduce. */
bool function_has_even_bytes(const char *name);

/* Returns whether the function starts a transfer and leaves the waiting to another call, as
 * MPI_Isend, MPI_Rput and MPI_Start do. */
bool function_is_nonblocking(const char *name);

/* Returns whether the function starts persistent requests: MPI_Start or MPI_Startall. */
bool function_starts_persistent(const char *name);
