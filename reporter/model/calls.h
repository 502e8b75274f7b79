/* What kind of work an MPI function does, looked up by its name. The answers come from
 * common/calls.tbl, from which the wrappers that intercept a program's MPI calls are generated too.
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

/* One function's row of common/calls.tbl, as far as the reporter needs it. */
struct call_traits {
	const char *name;
	enum call_class class;
	bool nonblocking;    /* it starts a transfer and leaves the waiting to another call */
	bool starts;	     /* it starts persistent requests, as MPI_Start does */
	bool synchronizes;   /* no rank can leave this collective before the last has entered it */
	bool even_bytes;     /* it synchronizes, and has the same payload on all ranks */
	bool gathers;	     /* the root of this collective waits for the data of all other ranks */
	bool waits_for_one;  /* it returns as soon as any one of its requests is complete */
	bool probes;	     /* it looks for a message without receiving it */
	bool can_wait;	     /* it may wait for other ranks, and that waiting is measured */
	bool sets_up_window; /* it makes or frees a window for one-sided calls */
	bool connects;	     /* it starts another MPI_COMM_WORLD, or connects to one */
	bool aborts;	     /* it ends all ranks, as MPI_Abort does */
};

/* Returns the traits of the function NAME. The result is static, and is never NULL. If the table
 * lacks NAME, the result's `name` is NULL. */
const struct call_traits *function_traits(const char *name);

/* Returns the class of the function NAME. */
enum call_class function_class(const char *name);

/* Returns the key that stands for CLASS in a profile's JSON, as a static string. CLASS must be less
 * than CALL_CLASSES_WITH_BYTES. */
const char *call_class_name(enum call_class class);

/* Returns whether the function starts or ends MPI or a session. A rank's elapsed time runs from the
 * end of its first such call to the start of its last. */
bool is_init_or_finalize(const char *name);
