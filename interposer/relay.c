#include "interposer/relay.h"

#include "interposer/call.h"
#include "interposer/window.h"

void *relay_bindings[ENTRY_COUNT];

struct route relay_route(unsigned entry, const void *caller, word first_argument)
{
	struct target target = lookup_target(origin_make(entry, caller));

	if (entry_function(entry) == FUNCTION_PCONTROL) {
		if (target.library && target.library == load_shared(live_library))
			window_control((int)first_argument);
		return (struct route){target.function, false};
	}
	if (target.library && lookup_is_permanent(entry))
		store_shared(relay_bindings[entry], target.function);
	return (struct route){target.function, target.library != NULL};
}

word relay_fortran(RELAY_PARAMETERS, carried_origin entry, carried_origin binding)
{
	word (*next)(RELAY_PARAMETERS) = (void *)origin_of(binding);
	uint64_t origin = origin_make((unsigned)origin_of(entry), __builtin_return_address(0));
	word result;

	/* One binding may be built on another. */
	if (this_thread.fortran_origin && is_fortran_twin(origin))
		return next(RELAY_ARGUMENTS);
	this_thread.fortran_origin = origin;
	result = next(RELAY_ARGUMENTS);
	/* Open MPI's bindings answer some calls themselves, such as a wait for no requests. */
	if (unlikely(this_thread.fortran_origin)) {
		this_thread.fortran_origin = 0;
		call_count_empty(origin, FRAME);
	}
	return result;
}
