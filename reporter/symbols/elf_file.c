#include "reporter/symbols/elf_file.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/rank_file.h"
#include "reporter/symbols/tail_call.h"
#include "reporter/util/intern.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ ABI's, which has no header for C */
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

struct elf_file {
	Dwfl *session;
	Dwfl_Module *module;
	GElf_Addr bias; /* added to an address in the file, it gives libdw's address */
	char id[RANK_MODULE_ID_BYTES];
};

/* Returns whether a file named LINK exists in one of the directories where debuggers look for the
 * separate debug file of the module at PATH. */
static bool has_debuglink_file(const char *path, const char *link)
{
	g_autofree char *directory = g_path_get_dirname(path);
	const char *const search_paths[][2] = {
		{directory, ""}, {directory, ".debug"}, {"/usr/lib/debug", directory}, {"/", ""}};

	for (size_t i = 0; i < G_N_ELEMENTS(search_paths); i++) {
		g_autofree char *candidate =
			g_build_filename(search_paths[i][0], search_paths[i][1], link, NULL);

		if (access(candidate, F_OK) == 0)
			return true;
	}
	return false;
}

/* When libdw's standard search finds nothing, it loads the debuginfod client with its thirty
 * libraries, which would take a third of a small job's epilog. So that search runs only if there is
 * a file for it to find. */
static int find_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			   const char *path, const char *link, GElf_Word checksum, char **found)
{
	int fd =
		dwfl_build_id_find_debuginfo(module, data, name, base, path, link, checksum, found);
	g_autofree char *usual_link = path ? g_strconcat(basename(path), ".debug", NULL) : NULL;

	if (fd >= 0 || !path || !has_debuglink_file(path, link ? link : usual_link))
		return fd;
	return dwfl_standard_find_debuginfo(module, data, name, base, path, link, checksum, found);
}

static const Dwfl_Callbacks callbacks = {
	.find_debuginfo = find_debug_file,
	.section_address = dwfl_offline_section_address,
};

static bool load(struct elf_file *file, const char *path)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	const unsigned char *build_id;
	GElf_Addr ignored;
	struct stat status;
	int length;

	if (fd < 0)
		return false;
	if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
		file->module = dwfl_report_elf(file->session, path, path, fd, 0, true);
	if (!file->module) {
		close(fd); /* on success, the session owns it */
		return false;
	}
	dwfl_report_end(file->session, NULL, NULL);
	if (!dwfl_module_getelf(file->module, &file->bias))
		return false;
	length = dwfl_module_build_id(file->module, &build_id, &ignored);
	if (length > 0)
		rank_module_id_of_build(file->id, build_id, (size_t)length);
	else
		rank_module_id_of_file(file->id, &status);
	return true;
}

struct elf_file *elf_file_open(const char *path)
{
	struct elf_file *file = g_new0(struct elf_file, 1);

	/* libdw would ask these servers for every file that has no debug information. */
	g_unsetenv("DEBUGINFOD_URLS");
	file->session = dwfl_begin(&callbacks);
	if (!file->session || !load(file, path))
		g_clear_pointer(&file, elf_file_close);
	return file;
}

void elf_file_close(struct elf_file *file)
{
	if (file)
		dwfl_end(file->session);
	g_free(file);
}

const char *elf_file_id(const struct elf_file *file)
{
	return file->id;
}

/* gfortran's "__halo_MOD_exchange" is shown as gdb shows it: "halo::exchange". */
static const char *fortran_name(const char *name)
{
	g_auto(GStrv) parts = g_strsplit(name + strlen("__"), "_MOD_", 2);
	g_autofree char *joined = g_strjoinv("::", parts);

	return intern_text(joined);
}

static const char *demangled(const char *name)
{
	if (g_str_has_prefix(name, "__") && strstr(name, "_MOD_"))
		return fortran_name(name);

	/* Only names with "_Z" are demangled: a C function "f" would pass for the type float. */
	char *plain = g_str_has_prefix(name, "_Z") ? __cxa_demangle(name, NULL, NULL, NULL) : NULL;
	const char *result = intern_text(plain ? plain : name);

	free(plain);
	return result;
}

static const char *symbol_at(struct elf_file *file, GElf_Addr address)
{
	GElf_Off offset;
	GElf_Sym symbol;
	const char *name =
		dwfl_module_addrinfo(file->module, address, &offset, &symbol, NULL, NULL, NULL);

	/* In a stripped file, the nearest symbol may be some other function's. */
	return name && offset < symbol.st_size ? demangled(name) : NULL;
}

/* Joins DIRECTORY and NAME, and resolves "." and "..". The files may be on another machine, so this
 * goes by the text alone. */
static char *path_without_dots(const char *directory, const char *name)
{
	g_autofree char *joined = g_strconcat(directory, "/", name, NULL);
	g_auto(GStrv) parts = g_strsplit(joined, "/", -1);
	GString *path = g_string_new(NULL);

	for (char **part = parts; *part; part++) {
		if (strcmp(*part, "..") == 0 && path->len > 0)
			g_string_truncate(path, (gsize)(strrchr(path->str, '/') - path->str));
		else if (!g_strv_contains((const char *[]){"", ".", "..", NULL}, *part))
			g_string_append_printf(path, "/%s", *part);
	}
	return g_string_free(path, false);
}

static void set_line(struct location *location, Dwarf_Die *unit, const char *source, int line)
{
	g_autofree char *path = NULL;
	Dwarf_Attribute attribute;
	const char *directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));

	if (!source || line <= 0)
		return;
	/* One header must get one name, from whichever directory it was included. */
	if (g_path_is_absolute(source) || (directory && g_path_is_absolute(directory)))
		path = path_without_dots(g_path_is_absolute(source) ? "" : directory, source);
	location->file = intern_text(path ? path : source);
	location->line = (unsigned)line;
}

/* Sets LOCATION to the line of the call that the inlined function INSTANCE has replaced. */
static void set_line_of_inlining(struct location *location, Dwarf_Die *unit, Dwarf_Die *instance)
{
	Dwarf_Attribute attribute;
	Dwarf_Files *files;
	Dwarf_Word file;
	Dwarf_Word line;

	location->file = NULL;
	location->line = 0;
	if (dwarf_formudata(dwarf_attr(instance, DW_AT_call_file, &attribute), &file) == 0 &&
	    dwarf_formudata(dwarf_attr(instance, DW_AT_call_line, &attribute), &line) == 0 &&
	    dwarf_getsrcfiles(unit, &files, NULL) == 0)
		set_line(location, unit, dwarf_filesrc(files, file, NULL, NULL), (int)line);
}

/* gfortran gives some calls of a generic procedure the line of the SUBROUTINE or PROGRAM statement,
 * where no call can be. */
static bool is_fortran_header_line(struct scopes *scopes, int line)
{
	int language = dwarf_srclang(&scopes->unit);
	int header_line = 0;

	if (language != DW_LANG_Fortran90 && language != DW_LANG_Fortran95 &&
	    language != DW_LANG_Fortran03 && language != DW_LANG_Fortran08)
		return false;
	if (scopes->functions->len)
		dwarf_decl_line(scopes_function(scopes, scopes->functions->len - 1), &header_line);
	return line == header_line;
}

/* Appends a copy of LOCATION, with function, file and line, for each function that contains
 * ADDRESS: the innermost inlined function first, and last the one that LOCATION names. */
static void append_frames(GArray *stack, struct elf_file *file, GElf_Addr address,
			  struct location location)
{
	const char *symbol = location.caller;
	auto_scopes scopes = {0};

	location.is_inlined = true;
	if (scopes_find(&scopes, file->module, address)) {
		Dwarf_Line *line = dwarf_getsrc_die(&scopes.unit, address - scopes.bias);
		int number = 0;

		if (line && dwarf_lineno(line, &number) == 0 &&
		    !is_fortran_header_line(&scopes, number))
			set_line(&location, &scopes.unit, dwarf_linesrc(line, NULL, NULL), number);
		for (unsigned i = scopes.functions->len; i > 1; i--) {
			Dwarf_Die *instance = scopes_function(&scopes, i - 1);
			const char *name = scopes_function_name(instance);

			location.caller = name ? demangled(name) : NULL;
			g_array_append_val(stack, location);
			set_line_of_inlining(&location, &scopes.unit, instance);
		}
	}
	location.caller = symbol;
	g_array_append_val(stack, location);
}

/* The code that calls main() ends nearly every stack, and its lines tell a user nothing. Unpacking
 * the C library's debug information for them would take half of a small job's epilog. */
static bool is_start_up_code(const char *function)
{
	return function && g_str_has_prefix(function, "__libc_start_");
}

GArray *elf_file_resolve(struct elf_file *file, struct location location, const char *callee)
{
	GElf_Addr return_address = location.offset + file->bias;
	GArray *stack = stack_new();
	GElf_Addr jump = 0;

	location.caller = symbol_at(file, return_address - 1);
	location.is_inlined = false;
	if (is_start_up_code(location.caller))
		return g_array_append_val(stack, location);
	if (callee && tail_call_find(file->module, return_address, callee, &jump)) {
		struct location tail_call = location;

		tail_call.caller = symbol_at(file, jump);
		append_frames(stack, file, jump, tail_call);
	}
	/* The return address may belong to the next line, but the byte before it is in the call. */
	append_frames(stack, file, return_address - 1, location);
	stack_frame(stack, stack->len - 1)->is_inlined = false;
	return stack;
}

uint32_t elf_file_constant(const struct elf_file *file, const char *name)
{
	uint32_t value = 0;

	for (int i = 0; i < dwfl_module_getsymtab(file->module); i++) {
		GElf_Addr address;
		GElf_Addr bias;
		GElf_Sym symbol;
		Elf_Scn *section;
		const Elf_Data *data;

		if (g_strcmp0(name, dwfl_module_getsym_info(file->module, i, &symbol, &address,
							    NULL, NULL, NULL)) != 0)
			continue;
		section = dwfl_module_address_section(file->module, &address, &bias);
		data = section ? elf_getdata(section, NULL) : NULL;
		if (data && data->d_buf && address + sizeof(value) <= data->d_size)
			memcpy(&value, (const char *)data->d_buf + address, sizeof(value));
	}
	return value;
}
