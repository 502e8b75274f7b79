#include "interposer/sampler/unwinder.h"

static void begin(const struct capture *capture, struct backtrace *backtrace)
{
	backtrace->length = 1;
	backtrace->is_whole = false;
	backtrace->addresses[0] = capture->registers[CAPTURE_IP] + 1;
}

#if __has_include(UNWINDER_HEADER)

#include <string.h>
#include UNWINDER_HEADER

#include "interposer/loading/entry.h"
#include "interposer/loading/libdl.h"
#include "interposer/sampler/mapped_modules.h"

/* libunwind exports this function for callers like us, but does not declare it. */
#define unw_search_table UNW_OBJ(dwarf_search_unwind_table)
int unw_search_table(unw_addr_space_t space, unw_word_t address, unw_dyn_info_t *table,
		     unw_proc_info_t *found, int needs_details, void *data);

#define FUNCTIONS(X)                                                                               \
	X(create_addr_space)                                                                       \
	X(set_caching_policy) X(flush_cache) X(init_remote) X(step) X(get_reg) X(search_table)
#define SPELLED(name) #name
#define SYMBOL_OF(name) SPELLED(name)

/* Version 1 of .eh_frame_hdr, with a 4-byte count and a sorted table of 4-byte offsets. */
#define USUAL_UNWIND_HEADER UINT32_C(0x3b031b01)

static struct {
#define MEMBER(name) __typeof__(unw_##name) *(name);
	FUNCTIONS(MEMBER)
} libunwind;

static unw_addr_space_t space;

/* Finds the unwind information for ADDRESS. It never returns UNW_ENOINFO, on which libunwind would
 * guess from the frame pointer. In .eh_frame_hdr, the count is at byte 8 and the table at byte
 * 12. */
static int find_function(unw_addr_space_t unused, unw_word_t address, unw_proc_info_t *found,
			 int needs_details, void *capture)
{
	const struct mapped_module *module = mapped_modules_find(address);
	unw_dyn_info_t table = {.format = UNW_INFO_FORMAT_REMOTE_TABLE};
	word encodings;
	word count;

	if (!module || !mapped_modules_read(module->unwind_header, &encodings) ||
	    (uint32_t)encodings != USUAL_UNWIND_HEADER ||
	    !mapped_modules_read(module->unwind_header + 8, &count))
		return -UNW_EINVAL;
	table.start_ip = module->start;
	table.end_ip = module->end;
	table.u.rti.segbase = module->unwind_header;
	table.u.rti.table_data = module->unwind_header + 12;
	table.u.rti.table_len = (uint32_t)count; /* in words, and an entry is one */
	return libunwind.search_table(space, address, &table, found, needs_details, capture) < 0
		       ? -UNW_EINVAL
		       : 0;
}

static void forget_function(unw_addr_space_t unused, unw_proc_info_t *found, void *capture)
{
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libunwind's */
static int find_generated_code(unw_addr_space_t unused, unw_word_t *list, void *capture)
{
	return -UNW_ENOINFO;
}

static int read_memory(unw_addr_space_t unused, unw_word_t address, unw_word_t *value, int writes,
		       void *data)
{
	const struct capture *capture = data;
	word at = address - capture->stack_address;

	if (at < capture->stack_bytes && at + sizeof(*value) <= capture->stack_bytes) {
		memcpy(value, capture->stack + at, sizeof(*value));
		return 0;
	}
	return mapped_modules_read(address, value) ? 0 : -UNW_EINVAL;
}

static int read_register(unw_addr_space_t unused, unw_regnum_t number, unw_word_t *value,
			 int writes, void *data)
{
	const struct capture *capture = data;

	if (number < 0 || number >= CAPTURE_REGISTERS)
		return -UNW_EBADREG;
	*value = capture->registers[number];
	return 0;
}

bool unwinder_start(void)
{
	/* A later libunwind has more accessors, and must find NULL for them. */
	static union {
		unw_accessors_t known;
		void *room[32];
	} accessors = {{
		.find_proc_info = find_function,
		.put_unwind_info = forget_function,
		.get_dyn_info_list_addr = find_generated_code,
		.access_mem = read_memory,
		.access_reg = read_register,
	}};
	void *library = libdl()->open(UNWINDER_LIBRARY, RTLD_NOW | RTLD_LOCAL);
	bool has_all = library != NULL;

#define FIND(name)                                                                                 \
	has_all = has_all && (libunwind.name = libdl()->symbol(library, SYMBOL_OF(unw_##name)));
	FUNCTIONS(FIND)
	libdl()->error();
	space = has_all ? libunwind.create_addr_space(&accessors.known, 0) : NULL;
	if (space)
		libunwind.set_caching_policy(space, UNW_CACHE_GLOBAL);
	return space != NULL;
}

/* Returns whether ADDRESS is in a module. If any module has been unloaded, it also empties
 * libunwind's cache. */
static bool may_step_from(word address)
{
	static unsigned known_generation;
	bool is_known = mapped_modules_find(address - 1) != NULL;

	if (known_generation != mapped_modules_generation)
		libunwind.flush_cache(space, 0, 0);
	known_generation = mapped_modules_generation;
	return is_known;
}

void unwinder_follow(const struct capture *capture, struct backtrace *backtrace)
{
	unw_cursor_t cursor;

	begin(capture, backtrace);
	if (!space || libunwind.init_remote(&cursor, space, (void *)capture) < 0)
		return;
	while (backtrace->length < BACKTRACE_MAX_FRAMES &&
	       may_step_from(backtrace->addresses[backtrace->length - 1])) {
		int outcome = libunwind.step(&cursor);
		unw_word_t address = 0;

		backtrace->is_whole = outcome == 0;
		if (outcome <= 0 || libunwind.get_reg(&cursor, UNW_REG_IP, &address) < 0)
			return;
		backtrace->addresses[backtrace->length++] = address & ORIGIN_ADDRESS_MASK;
	}
}

#else

bool unwinder_start(void)
{
	return false;
}

void unwinder_follow(const struct capture *capture, struct backtrace *backtrace)
{
	begin(capture, backtrace);
}

#endif
