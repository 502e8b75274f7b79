/* The C half of relays.S, which alone calls these functions. It tells a trampoline where to
 * jump. */
#include "interposer/lifecycle/interval.h"
#include "interposer/recording/call.h"

_Static_assert(offsetof(struct thread_state, fortran_origin) == 0 && ORIGIN_ADDRESS_BITS == 48,
	       "as relays.S has them");

struct route {
	void *function;
	word is_binding; /* whether the function is a Fortran binding of a real MPI */
};

/* Each entry's Fortran binding, once that is known to be the same for every caller and for good. A
 * trampoline that finds its binding here does not call relay_route(). */
void *relay_bindings[ENTRY_COUNT];

/* Fortran's binding passes only the level on to C's MPI_Pcontrol, so any name is kept until
 * then. */
static void control(unsigned entry, const word arguments[])
{
	word name = this_thread.fortran_region;

	if (entry >= C_ENTRY_COUNT) {
		this_thread.fortran_region = arguments[1];
		this_thread.fortran_region_bytes = arguments[2];
		return;
	}
	this_thread.fortran_region = 0;
	interval_control((int)arguments[0], name ?: arguments[1],
			 name ? (uint32_t)this_thread.fortran_region_bytes : SIZE_MAX);
}

/* Returns where a call to ENTRY from CALLER is to go. ARGUMENTS are the registers of the integer
 * arguments. For MPI_Pcontrol, it also does what the call asks of a profiler. */
struct route relay_route(unsigned entry, const void *caller, const word arguments[])
{
	struct target target = lookup_target(origin_make(entry, caller));

	if (entry_function(entry) == FUNCTION_PCONTROL) {
		if (lookup_is_active(target.library))
			control(entry, arguments);
		return (struct route){target.function, false};
	}
	if (target.library && lookup_is_permanent(entry))
		store_shared(relay_bindings[entry], target.function);
	return (struct route){target.function, target.library != NULL};
}

/* Counts the Fortran call that has just returned RESULT without calling its C counterpart, as Open
 * MPI's bindings do in a wait for no requests. Returns RESULT. */
word relay_count_unclaimed(word result)
{
	uint64_t origin = this_thread.fortran_origin;

	this_thread.fortran_origin = 0;
	call_count_empty(origin, FRAME);
	return result;
}
