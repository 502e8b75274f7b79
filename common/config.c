/* The syntax of the config, which follows slurm.conf's. config_values.c knows the keys. */
#include "common/config.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "common/config_values.h"

#define BLANKS " \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
	MAX_CONFIG_BYTES = 64 * 1024
};

struct parser {
	struct config *config;
	char *config_path; /* receives config=FILE; NULL where that key is not allowed */
	struct error_text *error;
	bool failed;
};

static int set_key(struct parser *parser, const char *key, const char *value,
		   struct error_text *error)
{
	if (strcasecmp(key, "config") == 0 && parser->config_path)
		return config_set_path(parser->config_path, "config", value, error);
	return config_set(parser->config, key, value, error);
}

/* Finds the end of a value without quotes: the first blank or '#'. A list continues across blanks
 * that stand beside a comma. */
static char *end_of_bare_value(char *value, bool is_list)
{
	for (char *end = value;; end += strspn(end, BLANKS)) {
		char *next;

		end += strcspn(end, BLANKS "#");
		next = end + strspn(end, BLANKS);
		if (!is_list || next == end || (end[-1] != ',' && *next != ','))
			return end;
	}
}

/* Ends the value that *CURSOR points at with a NUL, returns it, and moves *CURSOR past it. Returns
 * NULL if its closing quote is missing. */
static char *cut_value(char **cursor, bool is_list)
{
	char *value = *cursor;
	char *end;

	if (*value == '"' || *value == '\'') {
		end = strchr(value + 1, *value);
		if (!end)
			return NULL;
		value++;
	} else {
		end = end_of_bare_value(value, is_list);
	}
	*cursor = *end && *end != '#' ? end + 1 : end;
	*end = '\0';
	return value;
}

/* As in slurm.conf, a line may hold several settings. */
static int parse_settings(struct parser *parser, char *line, struct error_text *error)
{
	for (;;) {
		char *key = line + strspn(line, BLANKS);
		char *key_end = key + strcspn(key, BLANKS "=#");
		char *equals = key_end + strspn(key_end, BLANKS);
		char *value;

		if (*key == '\0' || *key == '#')
			return 0;
		if (*equals != '=')
			return error_printf(error, "expected Key=Value at '%.*s'",
					    (int)(key_end - key), key);
		line = equals + 1 + strspn(equals + 1, BLANKS);
		*key_end = '\0';
		value = cut_value(&line, config_takes_list(key));
		if (!value)
			return error_printf(error, "the value of %s lacks its closing quote", key);
		if (set_key(parser, key, value, error) < 0)
			return -1;
	}
}

/* Only the first error is kept. */
static void record_error(struct parser *parser, const char *where, const char *what)
{
	if (!parser->failed)
		error_printf(parser->error, "%s: %s", where, what);
	parser->failed = true;
}

static void parse_text(struct parser *parser, const char *path, char *text)
{
	if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
		text += strlen(BYTE_ORDER_MARK);
	for (int number = 1; *text; number++) {
		char *line = text;
		struct error_text fault;
		struct error_text where;

		text += strcspn(text, "\r\n");
		if (text[0] == '\r' && text[1] == '\n')
			*text++ = '\0';
		if (*text)
			*text++ = '\0';
		if (parse_settings(parser, line, &fault) < 0) {
			error_printf(&where, "%s, line %d", path, number);
			record_error(parser, where.text, fault.text);
		}
	}
}

static void parse_file(struct parser *parser, const char *path, bool required)
{
	/* O_NONBLOCK: a FIFO in the file's place must not hang a step or an epilog. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	char *text;
	ssize_t length;

	if (fd < 0) {
		if (required || errno != ENOENT)
			record_error(parser, path, strerror(errno));
		return;
	}
	text = calloc(1, MAX_CONFIG_BYTES + 1);
	length = text ? read(fd, text, MAX_CONFIG_BYTES + 1) : -1;
	if (length < 0)
		record_error(parser, path, strerror(errno));
	else if (length > MAX_CONFIG_BYTES)
		record_error(parser, path, "the file is larger than 64 KiB");
	else if (strlen(text) != (size_t)length)
		record_error(parser, path, "the file is not plain text; save it as UTF-8");
	else
		parse_text(parser, path, text);
	free(text);
	close(fd);
}

/* Slurm has split the plugstack line at every space, even around '=' and inside quotes, so the
 * arguments are joined again before they are parsed. */
static void parse_arguments(struct parser *parser, int count, char *const argv[])
{
	static const char where[] = "the plugstack line";
	struct error_text fault;
	size_t size = 1;
	char *line;
	char *end;

	for (int i = 0; i < count; i++)
		size += strlen(argv[i]) + 1;
	line = end = calloc(1, size);
	if (!line) {
		record_error(parser, where, strerror(errno));
		return;
	}
	for (int i = 0; i < count; i++)
		end = stpcpy(stpcpy(end, " "), argv[i]);
	if (parse_settings(parser, line, &fault) < 0)
		record_error(parser, where, fault.text);
	free(line);
}

int config_load(struct config *config, const char *path, int argc, char *const argv[],
		struct error_text *error)
{
	char named_path[PATH_MAX] = "";
	struct parser parser = {.config = config, .config_path = named_path, .error = error};

	*config = (struct config){
		.spool_dir = "/run/mpi-profile",
		.library = INSTALLED_LIBRARY,
		.reporter = INSTALLED_REPORTER,
		.nodes_write_summaries = true,
		.records_commands = true,
	};
	/* The arguments are parsed twice: first as they may name the file, then to override it. */
	parse_arguments(&parser, argc, argv);
	if (named_path[0])
		path = named_path;
	parser.config_path = NULL;
	snprintf(config->path, sizeof(config->path), "%s", path ? path : INSTALLED_CONFIG);
	parse_file(&parser, config->path, path != NULL);
	parser.config_path = named_path;
	parse_arguments(&parser, argc, argv);
	return parser.failed ? -1 : 0;
}

int config_require_store(const struct config *config, struct error_text *error)
{
	if (config->store_dir[0])
		return 0;
	return error_printf(error,
			    "StoreDir is not set; set it in the config file (by default "
			    "%s) or on the plugstack line",
			    INSTALLED_CONFIG);
}
