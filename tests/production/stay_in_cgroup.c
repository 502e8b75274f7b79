/* Takes the place of cgroup_leave() in the faulty plugin of cure.t. */
#include "common/cgroup.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's --wrap wants this name */
bool __wrap_cgroup_leave(const struct cgroup_exits *exits)
{
	return true;
}
