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

static const char *demangled(const char *name)
{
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

/* The innermost function at ADDRESS, which is the one that the source line is in even if it was
 * inlined. NULL if its symbol names it at least as well. */
static const char *inlined_function_at(Dwarf_Die *unit, Dwarf_Addr address)
{
	Dwarf_Die *scopes = NULL;
	int count = dwarf_getscopes(unit, address, &scopes);
	const char *name = NULL;

	for (int i = 0; i < count && !name && dwarf_tag(&scopes[i]) != DW_TAG_subprogram; i++) {
		Dwarf_Attribute attribute;

		if (dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine)
			continue;
		name = dwarf_formstring(
			dwarf_attr_integrate(&scopes[i], DW_AT_linkage_name, &attribute));
		if (!name)
			name = dwarf_diename(&scopes[i]);
	}
	free(scopes);
	return name ? demangled(name) : NULL;
}

static void resolve_in_unit(Dwarf_Die *unit, Dwarf_Addr address, struct place *place)
{
	Dwarf_Line *line = dwarf_getsrc_die(unit, address);
	const char *source = line ? dwarf_linesrc(line, NULL, NULL) : NULL;
	const char *inlined = inlined_function_at(unit, address);
	g_autofree char *path = NULL;
	Dwarf_Attribute attribute;
	const char *directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
	int number = 0;

	if (inlined)
		place->caller = inlined;
	if (!source || dwarf_lineno(line, &number) != 0 || number <= 0)
		return;
	/* One header must get one name, from whichever directory it was included. */
	if (g_path_is_absolute(source) || (directory && g_path_is_absolute(directory)))
		path = g_canonicalize_filename(source,
					       g_path_is_absolute(source) ? "/" : directory);
	place->file = intern_text(path ? path : source);
	place->line = (unsigned)number;
}

void elf_file_resolve(struct elf_file *file, struct place *place)
{
	/* The return address may already belong to the next line. */
	GElf_Addr address = place->offset - 1 + file->bias;
	const char *symbol = symbol_at(file, address);
	Dwarf_Die *unit = NULL;
	Dwarf_Addr bias;

	if (symbol)
		place->caller = symbol;
	/* libdw's own search needs .debug_aranges, which clang leaves out. */
	while ((unit = dwfl_module_nextcu(file->module, unit, &bias))) {
		if (dwarf_haspc(unit, address - bias) > 0) {
			resolve_in_unit(unit, address - bias, place);
			return;
		}
	}
}
