/* Reads a long list of records, such as the ranks of a large run, ten times as fast as Jansson and
 * record_decode() do. It knows only the compact text that our own encoder writes for a record with
 * nothing unusual in it. The caller gives any other text to those two, which also name its faults.
 */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "reporter/model/fields.h"

typedef struct record_scanner record_scanner_t;

/* TYPE must be a JSON object, whose custom fields come last, and in which no field has the function
 * is_known. */
struct record_scanner *record_scanner_new(const struct record_type *type);
void record_scanner_free(struct record_scanner *scanner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(record_scanner_t, record_scanner_free)

/* If TEXT starts with an object whose plain fields are valid, this sets them in RECORD as
 * record_decode() would. It then returns the length of the text up to the object's first other
 * member that is not null, or up to its closing brace. Otherwise it returns 0, and RECORD is of no
 * use. TEXT has LENGTH bytes, and then a NUL. */
size_t record_scanner_read(struct record_scanner *scanner, const char *text, size_t length,
			   void *record);

/* Returns whether OTHERS, the members that follow such a text, have a plain field, as they do if
 * somebody has added one at the end. OTHERS may be NULL. */
bool record_scanner_has_missed(const struct record_scanner *scanner, const json_t *others);
