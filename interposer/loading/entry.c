#include "interposer/loading/entry.h"

#include <string.h>

enum letters {
	LETTERS_MIXED,
	LETTERS_LOWER,
	LETTERS_UPPER
};

/* The names are arrays, not pointers: every process pays for each relocation when it starts. */
static const char function_names[FUNCTION_COUNT][FUNCTION_NAME_BYTES] = {FUNCTION_NAMES};

static const struct spelling {
	char prefix[2];
	char suffix[ENTRY_SYMBOL_BYTES - FUNCTION_NAME_BYTES - 1];
	enum letters letters;
	bool is_large;
} spellings[SPELLING_COUNT] = {SPELLINGS};

/* Changes the case of C. tolower() and toupper() would follow the program's locale. */
static char in_case(char c, enum letters letters)
{
	if (letters == LETTERS_LOWER && c >= 'A' && c <= 'Z')
		return (char)(c - 'A' + 'a');
	if (letters == LETTERS_UPPER && c >= 'a' && c <= 'z')
		return (char)(c - 'a' + 'A');
	return c;
}

void entry_symbol(unsigned entry, char symbol[ENTRY_SYMBOL_BYTES])
{
	const struct spelling *spelling = &spellings[entry >> FUNCTION_BITS];
	char *end = stpcpy(symbol, spelling->prefix);

	for (const char *c = function_names[entry_function(entry)]; *c; c++)
		*end++ = in_case(*c, spelling->letters);
	stpcpy(end, spelling->suffix);
}

unsigned entry_reported(unsigned entry)
{
	unsigned row = 0;

	while (spellings[row].is_large != spellings[entry >> FUNCTION_BITS].is_large)
		row++;
	return row << FUNCTION_BITS | entry_function(entry);
}
