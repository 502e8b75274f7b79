#include "reporter/commands/command_line.h"

#include <string.h>

#include "reporter/store/store.h"
#include "reporter/util/error.h"
#include "reporter/util/text_buffer.h"

static bool takes_value(const GOptionEntry *options, char letter, const char *name)
{
	for (; options && options->long_name; options++)
		if (name ? strcmp(name, options->long_name) == 0 : letter == options->short_name)
			return options->arg != G_OPTION_ARG_NONE;
	return false;
}

/* Slurm's users write -j123 as often as -j 123. GLib takes only the second. */
static char **detach_values(char **arguments, const struct command_syntax *syntax)
{
	const GOptionEntry *options = syntax->options;
	GPtrArray *words = g_ptr_array_new();
	bool is_value = false;

	for (; *arguments && strcmp(*arguments, "--") != 0; arguments++) {
		const char *word = *arguments;
		bool is_option = !is_value && word[0] == '-';
		size_t length = 1;

		if (syntax->max_operands == UINT_MAX && words->len > 0 && !is_option && !is_value)
			break; /* a command line starts */
		while (is_option && word[length] && word[1] != '-' &&
		       !takes_value(options, word[length], NULL))
			length++;
		is_value = is_option && word[length] &&
			   (word[1] != '-' || takes_value(options, 0, word + 2));
		if (is_value && word[1] != '-' && word[length + 1]) {
			g_ptr_array_add(words, g_strndup(word, length + 1));
			word += length + 1;
			is_value = false;
		}
		g_ptr_array_add(words, g_strdup(word));
	}
	do
		g_ptr_array_add(words, g_strdup(*arguments));
	while (*arguments++);
	return (char **)g_ptr_array_free(words, false);
}

/* Returns what --help says after the options. */
static char *describe(const struct command_syntax *syntax)
{
	struct text_buffer out = text_buffer_new(false);
	int length = (int)strcspn(syntax->example, "\n");

	if (syntax->fields) {
		say(&out, "Fields:\n");
		say_wrapped(&out, "  ", syntax->fields);
		say(&out, "\n");
	}
	say(&out, "Example:\n  mpi-profile %.*s\n", length, syntax->example);
	say_wrapped(&out, "      ", syntax->example + length + 1);
	return text_buffer_finish(&out);
}

char **command_line_parse(char **arguments, const struct command_syntax *syntax, GError **error)
{
	g_autoptr(GOptionContext) context = g_option_context_new(syntax->operands);
	g_autofree char *name = g_strconcat("mpi-profile ", arguments[0], NULL);
	g_auto(GStrv) words = detach_values(arguments, syntax);
	g_autofree char *description = describe(syntax);
	g_autoptr(GError) fault = NULL;
	char **operands;

	g_set_prgname(name);
	g_option_context_set_summary(context, syntax->summary);
	g_option_context_set_description(context, description);
	g_option_context_set_strict_posix(context, syntax->max_operands == UINT_MAX);
	if (syntax->options)
		g_option_context_add_main_entries(context, syntax->options, NULL);
	if (!g_option_context_parse_strv(context, &words, &fault)) {
		fail(error, "%s; see `%s --help`", fault->message, name);
		return NULL;
	}
	/* GLib leaves the "--" in if an operand looks like an option. */
	operands = words + 1 + (g_strcmp0(words[1], "--") == 0);
	if (g_strv_length(operands) < syntax->min_operands ||
	    g_strv_length(operands) > syntax->max_operands) {
		fail(error, "usage: %s [OPTION...] %s", name,
		     syntax->operands ? syntax->operands : "");
		return NULL;
	}
	return g_strdupv(operands);
}

bool command_line_parse_id(const char *text, uint32_t *id, GError **error)
{
	return store_parse_id(text, id) || fail(error, "'%s' is not an id", text);
}
