#include "reporter/symbols/elf_file.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/rank_file.h"
#include "reporter/model/intern.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ ABI's, which has no header for C */
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

struct elf_file {
	Dwfl *session;
	Dwfl_Module *module;
	GElf_Addr bias; /* from the file's addresses to the session's */
	char id[RANK_MODULE_ID_BYTES];
};

static const Dwfl_Callbacks callbacks = {
	.find_debuginfo = dwfl_standard_find_debuginfo,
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
		close(fd); /* otherwise it is the session's */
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

	/* Only with the prefix: the demangler would take a C function "f" for the type float. */
	char *plain = g_str_has_prefix(name, "_Z") ? __cxa_demangle(name, NULL, NULL, NULL) : NULL;
	const char *result = intern_text(plain ? plain : name);

	free(plain);
	return result;
}

static const char *symbol_at(struct elf_file *file, GElf_Addr address)
{
	GElf_Off within;
	GElf_Sym symbol;
	const char *name =
		dwfl_module_addrinfo(file->module, address, &within, &symbol, NULL, NULL, NULL);

	/* In a stripped file, the nearest symbol may be some other function's. */
	return name && within < symbol.st_size ? demangled(name) : NULL;
}

static const char *inlined_function_name(Dwarf_Die *instance)
{
	Dwarf_Attribute attribute;
	const char *name =
		dwarf_formstring(dwarf_attr_integrate(instance, DW_AT_linkage_name, &attribute));

	if (!name)
		name = dwarf_diename(instance);
	return name ? demangled(name) : NULL;
}

static void set_line(struct place *place, Dwarf_Die *unit, const char *source, int line)
{
	g_autofree char *path = NULL;
	Dwarf_Attribute attribute;
	const char *directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));

	if (!source || line <= 0)
		return;
	/* One header must get one name, from whichever directory it was included. */
	if (g_path_is_absolute(source) || (directory && g_path_is_absolute(directory)))
		path = g_canonicalize_filename(source,
					       g_path_is_absolute(source) ? "/" : directory);
	place->file = intern_text(path ? path : source);
	place->line = (unsigned)line;
}

static void set_line_of_inlining(struct place *place, Dwarf_Die *unit, Dwarf_Die *instance)
{
	Dwarf_Attribute attribute;
	Dwarf_Files *files;
	Dwarf_Word file;
	Dwarf_Word line;

	place->file = NULL;
	place->line = 0;
	if (dwarf_formudata(dwarf_attr(instance, DW_AT_call_file, &attribute), &file) == 0 &&
	    dwarf_formudata(dwarf_attr(instance, DW_AT_call_line, &attribute), &line) == 0 &&
	    dwarf_getsrcfiles(unit, &files, NULL) == 0)
		set_line(place, unit, dwarf_filesrc(files, file, NULL, NULL), (int)line);
}

/* Appends a frame for each function that is inlined at ADDRESS, from the innermost, and leaves in
 * PLACE the line of the function that holds them all. */
static void append_inlined(GArray *stack, Dwarf_Die *unit, Dwarf_Addr address, struct place *place)
{
	Dwarf_Die *lexical = NULL;
	Dwarf_Die *scopes = NULL;
	/* The first search goes on through an inlined function's definition, not its callers. */
	int count = dwarf_getscopes(unit, address, &lexical) > 0
			    ? dwarf_getscopes_die(lexical, &scopes)
			    : 0;

	for (int i = 0; i < count && dwarf_tag(&scopes[i]) != DW_TAG_subprogram; i++) {
		struct place frame = *place;

		if (dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine)
			continue;
		frame.caller = inlined_function_name(&scopes[i]);
		frame.is_inlined = true;
		g_array_append_val(stack, frame);
		set_line_of_inlining(place, unit, &scopes[i]);
	}
	free(lexical);
	free(scopes);
}

GArray *elf_file_resolve(struct elf_file *file, struct place place)
{
	/* The return address may already belong to the next line. */
	GElf_Addr address = place.offset - 1 + file->bias;
	GArray *stack = stack_new();
	Dwarf_Die *unit = NULL;
	Dwarf_Addr bias;

	place.caller = symbol_at(file, address);
	place.is_inlined = false;
	/* libdw's own search needs .debug_aranges, which clang leaves out. */
	do
		unit = dwfl_module_nextcu(file->module, unit, &bias);
	while (unit && dwarf_haspc(unit, address - bias) <= 0);
	if (unit) {
		Dwarf_Line *line = dwarf_getsrc_die(unit, address - bias);
		int number = 0;

		if (line && dwarf_lineno(line, &number) == 0)
			set_line(&place, unit, dwarf_linesrc(line, NULL, NULL), number);
		append_inlined(stack, unit, address - bias, &place);
	}
	return g_array_append_val(stack, place);
}
