#include "interposer/sampler/mappings.h"

#include <limits.h>
#include <string.h>

#include "interposer/util/system.h"

struct mapping {
	word start, end, offset;
	bool is_code;
	const char *name;
};

static word parse_hexadecimal(const char *text)
{
	word number = 0;

	for (; *text > ' ' && *text != '-'; text++)
		number = number * 16 + (word)(*text <= '9' ? *text - '0' : *text - 'a' + 10);
	return number;
}

static const char *next_field(const char *text)
{
	text += strcspn(text, " ");
	return text + strspn(text, " ");
}

/* Parses a line of the form "start-end permissions offset device inode name". */
static struct mapping parse(const char *line)
{
	const char *permissions = next_field(line);
	const char *offset = next_field(permissions);

	return (struct mapping){parse_hexadecimal(line),
				parse_hexadecimal(line + strcspn(line, "-") + 1),
				parse_hexadecimal(offset), permissions[2] == 'x',
				next_field(next_field(next_field(offset)))};
}

word mappings_find_file(word address, char *path, size_t path_bytes)
{
	static char text[2 * PATH_MAX];
	int fd = open("/proc/thread-self/maps", O_RDONLY | O_CLOEXEC);
	struct mapping mapping = {0};
	word file_start = 0;
	size_t length = 0;

	for (ssize_t got; mapping.end <= address &&
			  (got = read(fd, text + length, sizeof(text) - length)) > 0;) {
		char *line = text;
		char *end = text + length + got;

		for (char *next; mapping.end <= address && (next = memchr(line, '\n', end - line));
		     line = next + 1) {
			*next = '\0';
			mapping = parse(line);
			if (mapping.offset == 0 && mapping.name[0])
				file_start = mapping.start;
		}
		length = (size_t)(end - line);
		if (mapping.end <= address)
			memmove(text, line, length);
	}
	close(fd);
	if (mapping.start > address || mapping.end <= address || !mapping.is_code ||
	    !mapping.name[0])
		return 0;
	memcpy(path, mapping.name, strnlen(mapping.name, path_bytes - 1));
	return file_start;
}
