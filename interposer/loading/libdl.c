#include "interposer/loading/libdl.h"

#include <string.h>

#include "interposer/loading/dynamic.h"
#include "interposer/loading/libc.h"

#define LIBDL "libdl.so.2"

struct search {
	const char *name;
	void *function;
};

static int search_module(struct dl_phdr_info *module, size_t size, void *data)
{
	struct search *search = data;
	struct dynamic tables = dynamic_of(module);
	bool is_libdl = strstr(module->dlpi_name, "/" LIBDL) != NULL;
	uint32_t index = is_libdl ? dynamic_find(&tables, search->name) : 0;

	if (!index || tables.symbols[index].st_shndx == SHN_UNDEF ||
	    ELF64_ST_TYPE(tables.symbols[index].st_info) != STT_FUNC)
		return 0;
	search->function = (void *)(module->dlpi_addr + tables.symbols[index].st_value);
	return 1;
}

/* Finds NAME in libc or libdl, and never in a program that has a function of that name. */
static void *find(const char *name)
{
	struct search search = {name, libc_find(name)};

	if (!search.function)
		dl_iterate_phdr(search_module, &search);
	return search.function;
}

const struct libdl *libdl(void)
{
	static struct libdl found;
	__typeof__(dlopen) *open_as_glibc;

	if (likely(load_shared(found.open)))
		return &found;
	/* Only a glibc before 2.34 can lack these functions, and each such glibc has a private
	 * dlopen() with which to load libdl. */
	if (!find("dlinfo") && (open_as_glibc = find("__libc_dlopen_mode")))
		open_as_glibc(LIBDL, RTLD_LAZY);
	store_shared(found.symbol, find("dlsym"));
	store_shared(found.close, find("dlclose"));
	store_shared(found.error, find("dlerror"));
	store_shared(found.open, find("dlopen"));
	return &found;
}
