#include "interposer/lifecycle/interval.h"
#include "interposer/recording/call.h"

_Static_assert(offsetof(struct thread_state, fortran_origin) == 0 && ORIGIN_ADDRESS_BITS == 48,
	       "as relays.S has them");

struct route {
	void *function;
	word is_binding;
};

void *relay_bindings[ENTRY_COUNT];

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

word relay_count_unclaimed(word result)
{
	uint64_t origin = this_thread.fortran_origin;

	this_thread.fortran_origin = 0;
	call_count_empty(origin, FRAME);
	return result;
}
