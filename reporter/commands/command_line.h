/* Parses the options and operands of one command of mpi-profile, such as `show`, through GLib's
 * GOption. Unlike GOption alone, it accepts a value that is attached to a short option, as in
 * -j123. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* These macros make a GOptionEntry. LETTER is the short option, or 0. VARIABLE points to a gboolean
 * for a flag, to a char * for a text, and to a char ** for texts, whose option may be repeated. A
 * text counts as a file name, so that GLib keeps its bytes whatever the locale. A variable stays as
 * it is if its option is not given. The command frees a text with g_free(), and texts with
 * g_strfreev(). */
/* clang-format off */
#define OPTION_FLAG(name, letter, variable, help) \
	{name, letter, 0, G_OPTION_ARG_NONE, variable, help, NULL}
#define OPTION_TEXT(name, letter, variable, help, placeholder) \
	{name, letter, 0, G_OPTION_ARG_FILENAME, variable, help, placeholder}
#define OPTION_TEXTS(name, letter, variable, help, placeholder) \
	{name, letter, 0, G_OPTION_ARG_FILENAME_ARRAY, variable, help, placeholder}
/* clang-format on */

/* Describes what a command accepts, and what its --help says. */
struct command_syntax {
	const char *operands;	     /* their names in the usage line; NULL if there are none */
	const char *summary;	     /* the sentence that says what the command does */
	const GOptionEntry *options; /* ends with an entry of zeros; NULL if there are none */
	unsigned min_operands;
	/* UINT_MAX means that the operands are another program's command line. Our own options then
	 * end at the first operand. */
	unsigned max_operands;
	const char
		*example; /* a command line, less "mpi-profile", and after a newline what it does */
	const char *fields; /* the names of the fields that it prints, with commas; or NULL */
};

/* Parses ARGUMENTS, which start with the command's name, and sets the variables of the options.
 * Returns the operands, which the caller frees with g_strfreev(), or NULL with ERROR set. Without
 * operands, the list is empty, not NULL. For --help, it prints the help and exits. */
char **command_line_parse(char **arguments, const struct command_syntax *syntax, GError **error);

/* Parses TEXT as a job id, a uid or a gid. Returns false with ERROR set unless TEXT is a decimal
 * number below UINT32_MAX, without leading zeros. */
bool command_line_parse_id(const char *text, uint32_t *id, GError **error);
