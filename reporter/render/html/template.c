#include "reporter/render/html/template.h"

#include <math.h>
#include <string.h>

#include "reporter/util/format.h"

extern const char html_templates[]; /* from templates.S */

/* The value of a block that is being printed, and the chain of the blocks around it. */
struct scope {
	const json_t *value;
	const struct scope *outer;
};

/* Returns the text that follows the name ENTRY in html_templates, or the name that follows a text.
 */
static const char *after(const char *entry)
{
	return entry + strlen(entry) + 1;
}

static const char *find_template(const char *name)
{
	for (const char *entry = html_templates; *entry; entry = after(after(entry)))
		if (strcmp(entry, name) == 0)
			return after(entry);
	g_return_val_if_reached("");
}

/* Returns the sources of a content security policy that lets only our own scripts run. */
static char *script_hashes(void)
{
	GString *sources = g_string_new(NULL);

	for (const char *entry = html_templates; *entry; entry = after(after(entry))) {
		g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
		g_autofree char *base64 = NULL;
		guint8 digest[32];
		size_t length = sizeof(digest);

		if (!g_str_has_suffix(entry, ".js"))
			continue;
		g_checksum_update(checksum, (const guchar *)after(entry), -1);
		g_checksum_get_digest(checksum, digest, &length);
		base64 = g_base64_encode(digest, length);
		g_string_append_printf(sources, "%s'sha256-%s'", sources->len ? " " : "", base64);
	}
	return g_string_free(sources, false);
}

static const json_t *look_up(const struct scope *scope, const char *key)
{
	while (scope && !json_object_get(scope->value, key))
		scope = scope->outer;
	return scope ? json_object_get(scope->value, key) : NULL;
}

static bool is_true(const json_t *value)
{
	if (json_is_array(value))
		return json_array_size(value) > 0;
	if (json_is_number(value))
		return json_number_value(value) != 0;
	return value && !json_is_null(value) && !json_is_false(value);
}

/* Takes ownership of DIGITS. */
static char *with_thousands_separators(char *digits)
{
	GString *text = g_string_new(digits);

	for (gssize position = (gssize)strcspn(digits, ".") - 3; position > 0; position -= 3)
		g_string_insert_c(text, position, ',');
	g_free(digits);
	return g_string_free(text, false);
}

char *template_format(double number, const char *filter)
{
	if (strcmp(filter, "css") == 0)
		return g_strdup_printf("%.7g", isnan(number) ? 0 : number);
	if (isnan(number))
		return g_strdup("unknown");
	if (strcmp(filter, "hours") == 0)
		return with_thousands_separators(format_hours(number));
	if (strcmp(filter, "count") == 0)
		return with_thousands_separators(g_strdup_printf("%.0f", number));
	if (strcmp(filter, "ratio") == 0)
		return g_strdup_printf("%.2f", number);
	if (strcmp(filter, "percent") == 0)
		return format_percent(number);
	if (strcmp(filter, "seconds") == 0)
		return format_seconds(number);
	if (strcmp(filter, "bytes") == 0)
		return format_bytes((uint64_t)MIN(number, 0x1p63));
	if (strcmp(filter, "duration") == 0)
		return format_duration(number);
	if (strcmp(filter, "date") == 0)
		return g_strdelimit(format_time(number), "T", '\0');
	g_warn_if_fail(strcmp(filter, "time") == 0);
	return g_strdelimit(format_time(number), "T", ' ');
}

static char *text_of(const json_t *value, const char *filter)
{
	const char *string = json_is_string(value) ? json_string_value(value) : "";

	if (!filter)
		return format_printable(string);
	if (strcmp(filter, "words") == 0)
		return format_title(string);
	if (strcmp(filter, "json") == 0)
		return json_dumps(value, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
	return template_format(json_is_number(value) ? json_number_value(value) : NAN, filter);
}

static void print_value(FILE *to, const json_t *value, const char *filter)
{
	g_autofree char *text = text_of(value, filter);
	g_autofree char *escaped = g_markup_escape_text(text, -1);

	fputs(escaped, to);
}

static void print_cell(FILE *to, const json_t *value, const char *filter)
{
	fputs("<td class=\"number\"", to);
	if (json_is_number(value))
		fprintf(to, " data-value=\"%.12g\"", json_number_value(value));
	fputc('>', to);
	print_value(to, value, filter);
	fputs("</td>", to);
}

/* NOLINTBEGIN(misc-no-recursion): as deep as our own templates are nested */
static void print_text(FILE *to, const char *text, const char *limit, const struct scope *scope);

/* Prints the block that TAG, "#key" or "^key", has opened, and whose body starts at TEXT. Returns
 * the text after the closing tag. */
static const char *print_block(FILE *to, const char *tag, const char *text,
			       const struct scope *scope)
{
	g_autofree char *closing = g_strdup_printf("{{/%s}}", tag + 1);
	const char *limit = strstr(text, closing);
	const json_t *value = look_up(scope, tag + 1);

	g_assert(limit);
	if (tag[0] == '#' && json_is_array(value)) {
		for (size_t i = 0; i < json_array_size(value); i++)
			print_text(to, text, limit,
				   &(struct scope){json_array_get(value, i), scope});
	} else if (is_true(value) == (tag[0] == '#')) {
		print_text(to, text, limit, &(struct scope){value, scope});
	}
	return limit + strlen(closing);
}

static void print_template(FILE *to, const char *name, const struct scope *scope)
{
	const char *text = find_template(name);

	if (g_str_has_suffix(name, ".html"))
		print_text(to, text, text + strlen(text), scope);
	else
		fputs(text, to);
}

static void print_text(FILE *to, const char *text, const char *limit, const struct scope *scope)
{
	for (const char *start; (start = memmem(text, (size_t)(limit - text), "{{", 2));) {
		const char *end = strstr(start, "}}");
		g_autofree char *tag = g_strndup(start + 2, (size_t)(end - start - 2));
		char *filter = tag;

		fwrite(text, 1, (size_t)(start - text), to);
		text = end + 2;
		strsep(&filter, "|");
		if (tag[0] == '#' || tag[0] == '^')
			text = print_block(to, tag, text, scope);
		else if (tag[0] == '>')
			print_template(to, tag + 1, scope);
		else if (tag[0] == '=')
			print_cell(to, look_up(scope, tag + 1), filter);
		else if (tag[0] == '!')
			text += *text == '\n';
		else
			print_value(to, look_up(scope, tag), filter);
	}
	fwrite(text, 1, (size_t)(limit - text), to);
}
/* NOLINTEND(misc-no-recursion) */

void template_print(FILE *to, const char *name, const json_t *values)
{
	g_autofree char *hashes = script_hashes();
	json_auto_t *common = json_pack("{ss}", "script_hashes", hashes);

	print_template(to, name, &(struct scope){values, &(struct scope){common, NULL}});
}
