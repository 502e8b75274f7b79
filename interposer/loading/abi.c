#include "interposer/loading/abi.h"

#include <stdio.h>

#include "interposer/loading/loader.h"

enum family {
	FAMILY_UNKNOWN,
	FAMILY_OPEN_MPI,
	FAMILY_MPICH,
	FAMILY_STANDARD
};

enum {
	MPICH_KIND_SHIFT = 30, /* a handle's top two bits tell its kind */
	MPICH_KIND_BUILT_IN = 1,
	STANDARD_MAX_PREDEFINED = 1023,
};

struct abi abi;

static enum family active_family;
/* Open MPI's predefined objects lie in its library, or in a program that has copied them. */
static struct loaded_module homes_of_predefined[2];

static enum family family_of(const void *library)
{
	bool is_open_mpi = loader_find_local("ompi_mpi_comm_world", library) != NULL;
	bool is_mpich = loader_find_local("MPIR_Dup_fn", library) != NULL;

	/* A library that is built for the standard ABI may keep the symbols of Open MPI or MPICH,
	 * but has no conversions to Fortran. */
	if (loader_find_local("MPI_Abi_get_version", library) &&
	    !loader_find_local("PMPI_Status_c2f", library))
		return FAMILY_STANDARD;
	if (is_open_mpi == is_mpich)
		return FAMILY_UNKNOWN;
	return is_mpich ? FAMILY_MPICH : FAMILY_OPEN_MPI;
}

static bool find_queries(const void *library)
{
	bool has_all = true;

#define FIND(name, ...) has_all &= (abi.name = loader_find_local("PMPI_" #name, library)) != NULL;
	ABI_QUERIES(FIND)
	return has_all;
}

static word handle_in(enum family family, const void *library, const char *symbol,
		      struct abi_handle_values values)
{
	if (family == FAMILY_OPEN_MPI)
		return (word)loader_find(symbol, library);
	return family == FAMILY_MPICH ? values.mpich : values.standard;
}

#define HANDLE(name, symbol, ...)                                                                  \
	handle_in(family, library, #symbol, (struct abi_handle_values){__VA_ARGS__})

static void cache_type_size(word handle)
{
	struct abi_type *slot = abi_type_slot(handle);

	if (handle && !slot->handle && abi.Type_size_x(handle, &slot->size_bytes) == 0)
		slot->handle = handle;
}

static bool query_world(word comm, struct membership *world)
{
	int has_started = 0;
	int level = ABI_MIN_THREAD_MULTIPLE;

	/* A stub may stand in front of a real MPI that nobody started. */
	if (abi.Initialized(&has_started) != 0 || !has_started)
		return false;
	abi.is_serialized = abi.Query_thread(&level) == 0 && level < ABI_MIN_THREAD_MULTIPLE;
	return abi.Comm_rank(comm, &world->rank) == 0 && abi.Comm_size(comm, &world->size) == 0;
}

/* Where only sessions are used, touching MPI_COMM_WORLD would abort the job. */
bool abi_world_group(word *group)
{
	if (load_shared(abi.has_finalized))
		return false;
	if (!abi.session)
		return abi.Comm_group(abi.comm_world, group) == 0;
	return abi.Group_from_session_pset &&
	       abi.Group_from_session_pset(abi.session, "mpi://WORLD", group) == 0;
}

static bool query_session(const void *library, word session, struct membership *world)
{
	word group = 0;
	bool knows;

	abi.session = abi_handle_at(session, 0);
	abi.Group_from_session_pset = loader_find_local("PMPI_Group_from_session_pset", library);
	if (!abi.session || !abi_world_group(&group))
		return false;
	knows = abi.Group_rank(group, &world->rank) == 0 &&
		abi.Group_size(group, &world->size) == 0;
	abi.Group_free(&group);
	return knows && world->rank >= 0;
}

static void find_handles(enum family family, const void *library)
{
	abi.comm_world = ABI_COMM_WORLD(HANDLE);
	abi.comm_self = ABI_COMM_SELF(HANDLE);
	abi.comm_null = ABI_COMM_NULL(HANDLE);
	abi.request_null = ABI_REQUEST_NULL(HANDLE);
	/* In MPICH, a handle's top two bits tell that it is built in. The standard ABI has no
	 * handle for completed requests. */
	abi.completed_request = HANDLE(, ompi_request_empty, .mpich = 0x40000000);
	abi.completed_request_mask = family == FAMILY_MPICH ? 0xc0000000 : UINTPTR_MAX;
}

bool abi_detect(const void *library, word session, struct membership *world)
{
	enum family family = family_of(library);

	abi = (struct abi){0};
	if (family == FAMILY_UNKNOWN || !find_queries(library))
		return false;
	abi.constants = family == FAMILY_OPEN_MPI ? ABI_OPEN_MPI
			: family == FAMILY_MPICH  ? ABI_MPICH
						  : ABI_STANDARD;
	abi.handle_mask = abi.constants.handle_bytes == sizeof(uint32_t) ? UINT32_MAX : UINTPTR_MAX;
	find_handles(family, library);
	active_family = family;
	if (family == FAMILY_OPEN_MPI &&
	    (!loader_module_at(library, &homes_of_predefined[0]) ||
	     !loader_module_at((const void *)abi.comm_world, &homes_of_predefined[1])))
		homes_of_predefined[0] = homes_of_predefined[1] = (struct loaded_module){0};
	if (session ? !query_session(library, session, world) : !query_world(abi.comm_world, world))
		return false;
#define NOTE(...) cache_type_size(HANDLE(__VA_ARGS__));
	ABI_COMMON_TYPES(NOTE)
	return true;
}

bool abi_type_is_predefined(word type)
{
	if (active_family == FAMILY_MPICH)
		return (uint32_t)type >> MPICH_KIND_SHIFT == MPICH_KIND_BUILT_IN;
	if (active_family == FAMILY_STANDARD)
		return type <= STANDARD_MAX_PREDEFINED;
	return loader_segment_at(&homes_of_predefined[0].info, type) ||
	       loader_segment_at(&homes_of_predefined[1].info, type);
}

void abi_describe(char *text, size_t size)
{
	char version[ABI_MAX_VERSION_BYTES] = "";
	int length;

	abi.Get_library_version(version, &length);
	snprintf(text, size, "%.*s", (int)size - 1, version);
}
