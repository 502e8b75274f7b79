#include "reporter/render/html/source_lines.h"

#include <sys/stat.h>

enum {
	CONTEXT_LINES = 4, /* before and after the line of the call */
	LINE_WIDTH = 200,
	MAX_FILE_BYTES = 16 << 20,
};

/* A profile from somebody else could name any file, such as a private key, and the page is made to
 * be passed on. So only files with the name of a source file are read. */
#define SOURCE_NAME                                                                                \
	"\\.(c|cc|cpp|cxx|c\\+\\+|cu|cuh|hip|h|hh|hpp|hxx|tcc|txx|tpp|ipp|inc|inl|f|for|ftn|fpp|"  \
	"f77|f90|f95|f03|f08|py|pyx|jl|rs)$"

struct source_file {
	char **lines; /* NULL if there is a problem */
	unsigned line_count;
	const char *problem;
	int64_t changed_unix_s;
};

struct source_files {
	GHashTable *by_path; /* from an interned path to a struct source_file */
};

static void source_file_free(void *file)
{
	g_strfreev(((struct source_file *)file)->lines);
	g_free(file);
}

struct source_files *source_files_new(void)
{
	struct source_files *files = g_new(struct source_files, 1);

	files->by_path = g_hash_table_new_full(NULL, NULL, NULL, source_file_free);
	return files;
}

void source_files_free(struct source_files *files)
{
	g_hash_table_unref(files->by_path);
	g_free(files);
}

static struct source_file *read_source(const char *path)
{
	struct source_file *file = g_new0(struct source_file, 1);
	g_autofree char *real_path = realpath(path, NULL);
	g_autofree char *text = NULL;
	struct stat status;

	if (!real_path || stat(real_path, &status) < 0)
		file->problem = "The file cannot be found here.";
	else if (!S_ISREG(status.st_mode) ||
		 !g_regex_match_simple(SOURCE_NAME, real_path,
				       G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
		file->problem = "This does not look like a source file, and is not shown.";
	else if (status.st_size > MAX_FILE_BYTES)
		file->problem = "The file is larger than 16 MiB, and is not shown.";
	else if (!g_file_get_contents(real_path, &text, NULL, NULL))
		file->problem = "The file cannot be read.";
	if (file->problem)
		return file;
	file->lines = g_strsplit(g_strchomp(text), "\n", -1);
	file->line_count = g_strv_length(file->lines);
	file->changed_unix_s = status.st_mtime;
	return file;
}

static char *displayed(const char *line)
{
	g_auto(GStrv) pieces = g_strsplit(line, "\t", -1);
	g_autofree char *spaced = g_strjoinv("    ", pieces);

	return format_head(g_strchomp(spaced), LINE_WIDTH);
}

void source_files_quote(struct source_files *files, json_t *list, const struct location *location,
			int64_t start_unix_s)
{
	struct source_file *file;
	json_t *quote, *lines;

	if (!location->file || !location->line)
		return;
	if (!g_hash_table_contains(files->by_path, location->file))
		g_hash_table_insert(files->by_path, (void *)location->file,
				    read_source(location->file));
	file = g_hash_table_lookup(files->by_path, location->file);
	quote = add_object(list);
	lines = put_list(quote, "lines");
	put_text(quote, "file", location->file);
	put_flag(quote, "has_lines", location->line <= file->line_count);
	put_text(quote, "warning",
		 file->problem ? file->problem
		 : location->line > file->line_count
			 ? "The file has changed, and no longer has this line."
		 : file->changed_unix_s > start_unix_s
			 ? "The file has changed since the run began, so these may be other lines."
			 : NULL);
	for (uint32_t number = MAX(location->line, CONTEXT_LINES + 1) - CONTEXT_LINES;
	     number <= MIN((uint64_t)location->line + CONTEXT_LINES, file->line_count); number++) {
		json_t *line = add_object(lines);

		put_number(line, "number", number);
		put_value(line, "text", json_string_take(displayed(file->lines[number - 1])));
		put_flag(line, "is_call", number == location->line);
	}
}
