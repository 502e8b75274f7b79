/* Converts the structs that make up a job's profile to and from JSON, by their tables of fields
 * (model/fields.h). A "record" is one such struct.
 *
 * Only plain fields, which are numbers, flags and strings, are converted here. For a FIELD_CUSTOM,
 * the encoder puts null in the field's position, and the caller replaces the null through
 * record_set(). The decoder skips such a field. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "reporter/model/fields.h"

/* This is far beyond any real time, and far below the point where sums overflow. */
#define MAX_SECONDS 1e18

/* Returns RECORD, a struct of TYPE, as a new JSON object, or as an array of values if TYPE has a
 * row_name. If WITH_DERIVED is true, each FIELD_DERIVED gets a null for the caller to replace;
 * otherwise it is left out. */
json_t *record_encode(const struct record_type *type, const void *record, bool with_derived);

/* Returns a new JSON array with each struct of RECORDS, or JSON's null if RECORDS is NULL. */
json_t *records_encode(const struct record_type *type, const GArray *records);

/* Sets the custom field KEY of OBJECT, and takes over VALUE. */
#define record_set json_object_set_new

/* The state of decoding a profile, which may have been written by anyone. A bad value does not stop
 * the decoding: it is noted here, so callers check only at the end. If a value was bad, they must
 * discard what they have decoded. */
struct decoder {
	const char *bad_field; /* the key of the first bad value, or NULL */
};

/* Notes FIELD as bad unless CONDITION holds. */
static inline void require(struct decoder *decoder, bool condition, const char *field)
{
	if (!condition && !decoder->bad_field)
		decoder->bad_field = field;
}

/* Returns the value of KEY in OBJECT, or NULL if it is missing or null. OBJECT may be NULL. */
static inline json_t *get_present(const json_t *object, const char *key)
{
	json_t *value = json_object_get(object, key);

	return json_is_null(value) ? NULL : value;
}

/* Returns the value of KEY in OBJECT, and notes KEY as bad unless that value is an array. The
 * result may then be NULL or of any type, which Jansson's array functions treat as empty. */
static inline json_t *get_array(struct decoder *decoder, const json_t *object, const char *key)
{
	require(decoder, json_is_array(json_object_get(object, key)), key);
	return json_object_get(object, key);
}

/* Returns VALUE if it is an integer from 0 to MAX. Otherwise, notes FIELD as bad and returns 0. */
uint64_t decode_integer(struct decoder *decoder, const json_t *value, const char *field,
			uint64_t max);

/* Returns the number in VALUE, or 0 if VALUE is no number. Notes FIELD as bad unless VALUE is a
 * number from 0 to 1e18; a number outside that range is still returned. */
double decode_seconds(struct decoder *decoder, const json_t *value, const char *field);

/* Sets the plain fields of RECORD, a struct of TYPE, from JSON. Unknown keys are ignored. An
 * optional field that is missing keeps the value that RECORD had, or becomes NAN if it has
 * FIELD_NULL_IF_NAN. */
void record_decode(struct decoder *decoder, const struct record_type *type, const json_t *json,
		   void *record);

/* Returns a new GArray with a struct of TYPE for each element of the JSON array LIST. The members
 * that are not plain fields are zero. The result is empty, and nothing is noted as bad, if LIST is
 * NULL or no array. */
GArray *records_decode(struct decoder *decoder, const struct record_type *type, const json_t *list);
