#include "reporter/util/format.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>

#define ELLIPSIS "..."

enum {
	ELLIPSIS_WIDTH = sizeof(ELLIPSIS) - 1
};

char *format_printable(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	GString *result = g_string_new(NULL);

	for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
		gunichar character = g_utf8_get_char(c);

		g_string_append_unichar(result, g_unichar_isprint(character) ? character : '?');
	}
	return g_string_free(result, false);
}

char *format_head(const char *text, long width)
{
	g_autofree char *whole = format_printable(text);

	if (g_utf8_strlen(whole, -1) <= width)
		return g_steal_pointer(&whole);
	*g_utf8_offset_to_pointer(whole, width - ELLIPSIS_WIDTH) = '\0';
	return g_strconcat(whole, ELLIPSIS, NULL);
}

char *format_tail(const char *text, long width)
{
	g_autofree char *whole = format_printable(text);
	long excess = g_utf8_strlen(whole, -1) - width;

	if (excess <= 0)
		return g_steal_pointer(&whole);
	return g_strconcat(ELLIPSIS, g_utf8_offset_to_pointer(whole, excess + ELLIPSIS_WIDTH),
			   NULL);
}

/* Each limit is the value from which rounding would add a digit. */
static char *three_digits(double value, const char *unit)
{
	return g_strdup_printf("%.*f %s", value < 9.995 ? 2 : value < 99.95 ? 1 : 0, value, unit);
}

char *format_seconds(double seconds)
{
	if (seconds == 0)
		return g_strdup("0 s");
	if (seconds < 0.9995e-3)
		return three_digits(seconds * 1e6, "us");
	if (seconds < 0.9995)
		return three_digits(seconds * 1e3, "ms");
	if (seconds < 10000)
		return three_digits(seconds, "s");
	return three_digits(seconds / 3600, "h");
}

char *format_bytes(uint64_t bytes)
{
	static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
	double value = (double)bytes / 1024;
	size_t unit = 0;

	if (bytes < 100000)
		return g_strdup_printf("%" PRIu64 " B", bytes);
	for (uint64_t whole = bytes / 1024; whole >= 1024; whole /= 1024) {
		value /= 1024;
		unit++;
	}
	return three_digits(value, units[unit]);
}

char *format_size_class(unsigned class)
{
	static const char *const units[] = {"B", "KiB", "MiB", "GiB"};

	return g_strdup_printf("%u %s", 1U << (class - 1) % 10, units[(class - 1) / 10]);
}

char *format_percent(double share)
{
	if (isnan(share))
		return g_strdup("unknown");
	return g_strdup_printf("%.1f%%", 100 * share);
}

char *format_change(double change, int decimals, const char *unit)
{
	double scale = pow(10, decimals);

	/* Adding zero turns a negative zero into a positive one. */
	return g_strdup_printf("%+.*f%s", decimals, round(change * scale) / scale + 0.0, unit);
}

char *format_hours(double hours)
{
	int decimals = hours > 0 ? 2 - (int)floor(log10(hours)) : 0;

	return g_strdup_printf("%.*f", CLAMP(decimals, 0, 6), hours);
}

char *format_time(double time_unix_s)
{
	struct tm local = {0};
	char text[32] = "";

	localtime_r(&(time_t){(time_t)time_unix_s}, &local);
	strftime(text, sizeof(text), "%FT%T", &local);
	return g_strdup(text);
}

char *format_duration(double seconds)
{
	int64_t whole = (int64_t)seconds;
	g_autofree char *clock = g_strdup_printf("%02d:%02d:%02d", (int)(whole / 3600 % 24),
						 (int)(whole / 60 % 60), (int)(whole % 60));

	return whole < 86400 ? g_steal_pointer(&clock)
			     : g_strdup_printf("%" PRId64 "-%s", whole / 86400, clock);
}

char *format_count(uint64_t count, const char *noun)
{
	return g_strdup_printf("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

char *format_ranges(const GArray *ranges, long max_ranges)
{
	GString *text = g_string_new(NULL);

	for (unsigned i = 0; i < ranges->len && i < max_ranges; i++) {
		const struct range *range = ranges_at(ranges, i);

		g_string_append_printf(text, "%s%u", i ? "," : "", range->first);
		if (range->last > range->first)
			g_string_append_printf(text, "-%u", range->last);
	}
	if (ranges->len > max_ranges)
		g_string_append(text, "," ELLIPSIS);
	return g_string_free(text, false);
}

char *format_ranks(const GArray *ranges, long max_ranges)
{
	g_autofree char *list = format_ranges(ranges, max_ranges);
	uint32_t count = ranges_count(ranges);

	if (ranges->len > max_ranges)
		return g_strdup_printf("%u ranks (%s)", count, list);
	return g_strdup_printf("rank%s %s", count == 1 ? "" : "s", list);
}

/* Removes the parameter list from a C++ name, because the list would take up the whole line. */
static char *without_parameters(const char *caller)
{
	const char *c = strrchr(caller, ')');

	for (int depth = 0; c && c > caller; c--) {
		depth += (*c == ')') - (*c == '(');
		if (depth == 0)
			return g_strndup(caller, (size_t)(c - caller));
	}
	return g_strdup(caller);
}

char *format_caller(const char *caller, long width)
{
	g_autofree char *name = without_parameters(caller);

	return format_tail(name, width);
}

/* "(anonymous namespace)::f(int)" starts with a parenthesis too, but is not a label. */
char *format_flame(const char *name)
{
	return name[0] == '(' && !strstr(name, ")::") ? format_printable(name)
						      : format_caller(name, G_MAXLONG);
}

char *format_wrapped(const char *text, const char *indent, long width)
{
	/* A number stays with its unit. */
	g_auto(GStrv) words =
		g_regex_split_simple("(?<![0-9]) | (?!([mun]?s|[KMGT]iB|B)\\b)", text, 0, 0);
	GString *lines = g_string_new(NULL);
	long column = 0;

	for (char **word = words; *word; word++) {
		long length = g_utf8_strlen(*word, -1);

		if (column && column + 1 + length > width) {
			g_string_append_c(lines, '\n');
			column = 0;
		}
		g_string_append_printf(lines, "%s%s", column ? " " : indent, *word);
		column += length + (column ? 1 : (long)strlen(indent));
	}
	return g_string_free(g_string_append_c(lines, '\n'), false);
}

/* Returns where the first line of TEXT ends if it has ROOM characters. A break in its first half
 * would waste too much. */
static const char *find_break(const char *text, long room)
{
	const char *limit = g_utf8_offset_to_pointer(text, room);
	const char *half = g_utf8_offset_to_pointer(text, room / 2);
	const char *space = NULL;

	for (const char *at = limit; at > half; at--) {
		if (*at == ' ' && strchr(",:", at[-1]))
			return at;
		if (*at == ' ' && !space)
			space = at;
	}
	return space ? space : limit;
}

char *format_folded(const char *line, long width)
{
	g_autofree char *trimmed = g_strchomp(g_strdup(line));
	int later_indent = (int)MIN(strspn(trimmed, " ") + 2, (size_t)width / 2);
	GString *lines = g_string_new(NULL);
	const char *rest = trimmed;
	int indent = 0;

	while (g_utf8_strlen(rest, -1) > width - indent) {
		const char *end = find_break(rest, width - indent);

		g_string_append_printf(lines, "%*s%.*s\n", indent, "", (int)(end - rest), rest);
		rest = end + strspn(end, " ");
		indent = later_indent;
	}
	g_string_append_printf(lines, "%*s%s\n", indent, "", rest);
	return g_string_free(lines, false);
}

char *format_title(const char *name)
{
	static GRegex *acronym; /* a page has thousands of titles */
	g_autofree char *words = g_strdelimit(format_printable(name), "_", ' ');
	char *title;

	acronym = acronym ?: g_regex_new("\\b(io|mpi|tcp|cpu(?=s))", 0, 0, NULL);
	title = g_regex_replace(acronym, words, -1, 0, "\\U\\1", 0, NULL);
	title[0] = g_ascii_toupper(title[0]);
	return title;
}

char *format_unqualified(const char *name, char **scope)
{
	g_autoptr(GString) outer = g_string_new(NULL);
	GString *own = g_string_new(NULL);
	int depth = 0;

	for (const char *c = name; *c; c++) {
		if (depth == 0 && own->len == 0 &&
		    (name[0] == '<' || g_str_has_prefix(c, "operator"))) {
			g_string_append(own, c); /* as in Python's <module>, or operator<< */
			break;
		}
		if (*c == '<' || (depth > 0 && *c == '(')) {
			depth++;
		} else if (depth > 0) {
			depth -= *c == '>' || *c == ')';
		} else if (g_str_has_prefix(c, "::")) {
			g_string_assign(outer, own->str);
			g_string_truncate(own, 0);
			c++;
		} else {
			g_string_append_c(own, *c);
		}
	}
	/* A template's name starts with its return type. */
	*scope = outer->len ? g_strdup(strrchr(outer->str, ' ') && outer->str[outer->len - 1] != ')'
					       ? strrchr(outer->str, ' ') + 1
					       : outer->str)
			    : NULL;
	return g_string_free(own, false);
}
