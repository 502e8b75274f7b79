/* Converts the structs of the model to and from JSON, by their tables of fields (model/fields.h).
 *
 * Only plain fields are converted here. For a FIELD_CUSTOM, the encoder puts null in the field's
 * position, and the caller replaces that with record_set(); the decoder leaves it to the caller. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "reporter/model/fields.h"

/* Returns RECORD, a struct of TYPE, as a new JSON object or row. The positions of derived fields
 * are reserved only if WITH_DERIVED is true. */
json_t *record_encode(const struct record_type *type, const void *record, bool with_derived);

/* Returns a new JSON array with each struct of RECORDS, or JSON's null if RECORDS is NULL. */
json_t *records_encode(const struct record_type *type, const GArray *records);

/* Sets the custom field KEY of OBJECT, and takes over VALUE. */
#define record_set json_object_set_new

/* The state of decoding a profile, which may have been written by anyone. A bad value does not stop
 * the decoding: it is noted here and read as a harmless one, so callers check only at the end. */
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

/* Returns the value of KEY in OBJECT, and notes KEY as bad unless that value is an array. */
static inline json_t *get_array(struct decoder *decoder, const json_t *object, const char *key)
{
	require(decoder, json_is_array(json_object_get(object, key)), key);
	return json_object_get(object, key);
}

/* Returns VALUE if it is an integer from 0 to MAX. Otherwise, notes FIELD as bad and returns 0. */
uint64_t decode_integer(struct decoder *decoder, const json_t *value, const char *field,
			uint64_t max);

/* Returns VALUE, and notes FIELD as bad unless it is a plausible number of seconds. */
double decode_seconds(struct decoder *decoder, const json_t *value, const char *field);

/* Sets the plain fields of RECORD, a struct of TYPE, from JSON. Unknown keys are ignored. */
void record_decode(struct decoder *decoder, const struct record_type *type, const json_t *json,
		   void *record);

/* Returns a new GArray with a struct of TYPE for each element of the JSON array LIST. The members
 * that are not plain fields are zero. */
GArray *records_decode(struct decoder *decoder, const struct record_type *type, const json_t *list);
