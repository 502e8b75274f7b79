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

/* Returns where a call to ENTRY from CALLER is to go. For MPI_Pcontrol, whose FIRST_ARGUMENT is the
 * level, it also pauses, resumes or resets the profile. */
struct route relay_route(unsigned entry, const void *caller, word first_argument)
{
	struct target target = lookup_target(origin_make(entry, caller));

	if (entry_function(entry) == FUNCTION_PCONTROL) {
		if (lookup_is_active(target.library))
			interval_control((int)first_argument);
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
