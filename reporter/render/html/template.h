/* Fills in the HTML templates of the folder templates with the values in a JSON object. They are
 * built into the program by templates.S. Their language is a subset of Mustache, with filters:
 *
 *   {{key}}                  a string, escaped for HTML
 *   {{key|filter}}           a value, formatted by one of the filters below, and then escaped
 *   {{=key|filter}}          a whole table cell with a number, by which tables.js can sort
 *   {{#key}} ... {{/key}}    repeated for each item of a list, or printed once for an object or
 *                            for any other true value
 *   {{^key}} ... {{/key}}    printed if the value is missing, null, false, 0 or an empty list
 *   {{>name}}                another template or, just as it is, a style sheet or a script
 *   {{! text }}              a comment, which is dropped with the newline after it
 *
 * The filters for numbers, each with a value and its result: count (1234: "1,234"), ratio (0.5:
 * "0.50"), percent (0.5: "50.0%"), seconds (0.002: "2.00 ms"), hours (1234 hours: "1,234"), bytes
 * (512: "512 B"), duration (61 seconds: "00:01:01"), date and time (seconds since 1970: the local
 * date, without and with the time), and css (0.5: "0.5"). All but css print "unknown" for null. The
 * filter words turns "idle_cpus" into "Idle CPUs", and json writes an object for a script to read
 * from an attribute.
 *
 * A key is looked up in the innermost block's object first, and then in the enclosing ones. A key
 * that is not found counts as null, which {{key}} prints as nothing and the filter css as 0. A
 * block must not contain another block with the same key, since a block ends at the first closing
 * tag. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* Prints the template whose file is called NAME, such as "job.html", with the object VALUES. An
 * unknown NAME is a programming error: it logs a GLib critical message, and prints nothing. */
void template_print(FILE *to, const char *name, const json_t *values);

/* Returns NUMBER as one of the filters for numbers would print it. The caller frees the text. */
char *template_format(double number, const char *filter);
