#include "reporter/codec/record_json.h"

#include <math.h>

static json_t *encode_real(const struct field *field, double value)
{
	if (!isfinite(value) || (value == 0 && (field->flags & FIELD_NULLABLE)))
		return NULL;
	if (!(field->flags & FIELD_INTEGRAL))
		return json_real(value);
	/* The nearest double to a count may lie beyond JSON's integers. */
	return json_integer(value < 0x1p63 ? (json_int_t)value : INT64_MAX);
}

/* Returns NULL for a value that is unknown. */
static json_t *encode_value(const struct field *field, const void *member)
{
	uint64_t integer;

	switch (field->type) {
	case FIELD_FLAG:
		return json_boolean(*(const bool *)member);
	case FIELD_NUMBER:
	case FIELD_COUNT:
		integer = field->type == FIELD_COUNT ? *(const uint64_t *)member
						     : *(const uint32_t *)member;
		return integer || !(field->flags & FIELD_NULLABLE)
			       ? json_integer((json_int_t)integer)
			       : NULL;
	case FIELD_REAL:
		return encode_real(field, *(const double *)member);
	case FIELD_TEXT:
		return json_string(*(const char *const *)member);
	default:
		return NULL;
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the tables are nested */
static void encode_fields(json_t *json, const struct record_type *type, const void *record,
			  bool with_derived)
{
	for (const struct field *field = type->fields; field < type->fields + type->field_count;
	     field++) {
		const void *member = (const char *)record + field->offset;
		json_t *value;

		if (field->embedded)
			encode_fields(json, field->embedded, member, with_derived);
		if (!field->key || ((field->flags & FIELD_DERIVED) && !with_derived))
			continue;
		value = !field->is_known || field->is_known(record) ? encode_value(field, member)
								    : NULL;
		if (!value && (field->flags & FIELD_OMIT_NULL))
			continue;
		if (type->row_name)
			json_array_append_new(json, value ? value : json_null());
		else
			json_object_set_new_nocheck(json, field->key, value ? value : json_null());
	}
}

json_t *record_encode(const struct record_type *type, const void *record, bool with_derived)
{
	json_t *json = type->row_name ? json_array() : json_object();

	encode_fields(json, type, record, with_derived);
	return json;
}

json_t *records_encode(const struct record_type *type, const GArray *records)
{
	json_t *list = records ? json_array() : json_null();

	for (size_t i = 0; records && i < records->len; i++)
		json_array_append_new(
			list, record_encode(type, records->data + i * type->size_bytes, false));
	return list;
}

uint64_t decode_integer(struct decoder *decoder, const json_t *value, const char *field,
			uint64_t max)
{
	uint64_t integer = (uint64_t)json_integer_value(value);
	bool is_valid = json_is_integer(value) && integer <= max;

	require(decoder, is_valid, field);
	return is_valid ? integer : 0;
}

static double decode_real(struct decoder *decoder, const json_t *value, const char *field,
			  double max)
{
	double real = json_number_value(value);

	require(decoder, json_is_number(value) && real >= 0 && real <= max, field);
	return real;
}

double decode_seconds(struct decoder *decoder, const json_t *value, const char *field)
{
	return decode_real(decoder, value, field, MAX_SECONDS);
}

static void decode_value(struct decoder *decoder, const struct field *field, const char *name,
			 const json_t *value, void *member)
{
	uint64_t max = field_max_integer(field);

	if (field->type == FIELD_FLAG) {
		*(bool *)member = json_is_true(value);
	} else if (field->type == FIELD_NUMBER) {
		*(uint32_t *)member = (uint32_t)decode_integer(decoder, value, name, max);
	} else if (field->type == FIELD_COUNT) {
		*(uint64_t *)member = decode_integer(decoder, value, name, max);
	} else if (field->type == FIELD_TEXT) {
		require(decoder, json_is_string(value), name);
		*(const char **)member = g_intern_string(json_string_value(value) ?: "");
	} else if (field->flags & FIELD_INTEGRAL) {
		*(double *)member = (double)decode_integer(decoder, value, name, max);
	} else {
		*(double *)member = decode_real(decoder, value, name, field->max ?: MAX_SECONDS);
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the tables are nested */
void record_decode(struct decoder *decoder, const struct record_type *type, const json_t *json,
		   void *record)
{
	for (size_t i = 0; i < type->field_count; i++) {
		const struct field *field = &type->fields[i];
		void *member = (char *)record + field->offset;
		const json_t *value;

		if (field->embedded)
			record_decode(decoder, field->embedded, json, member);
		if (!field->key || field->type == FIELD_CUSTOM ||
		    (field->is_known && !field->is_known(record)))
			continue;
		value = type->row_name ? json_array_get(json, i) : get_present(json, field->key);
		if (!value && (field->flags & FIELD_NULL_IF_NAN))
			*(double *)member = NAN;
		else if (value || !(field->flags & (FIELD_OPTIONAL | FIELD_NULLABLE)))
			decode_value(decoder, field, type->row_name ?: field->key, value, member);
	}
}

GArray *records_decode(struct decoder *decoder, const struct record_type *type, const json_t *list)
{
	GArray *records = g_array_new(false, true, (unsigned)type->size_bytes);

	g_array_set_size(records, (unsigned)json_array_size(list));
	for (size_t i = 0; i < records->len; i++)
		record_decode(decoder, type, json_array_get(list, i),
			      records->data + i * type->size_bytes);
	return records;
}
