/* Checks the JSON Schema of a profile against the tables of stored fields in model/records.c: both
 * must have the same keys, with the same types. */
#include <glib.h>
#include <jansson.h>
#include <string.h>

#include "reporter/model/fields.h"

/* Where the schema describes each struct. The structs that are embedded in others are checked as
 * part of those, and the ones that the JSON has as rows have no keys. */
static const struct description {
	const char *path;
	const struct record_type *type;
} descriptions[] = {
	{"", &profile_record},
	{"/properties/job", &job_id_record},
	{"/$defs/allocation", &allocation_record},
	{"/$defs/ending", &ending_record},
	{"/$defs/node", &node_allocation_record},
	{"/$defs/run", &run_record},
	{"/$defs/run/properties/functions/items", &function_record},
	{"/$defs/run/properties/matrix/items", &link_record},
	{"/$defs/run/properties/hot_lines/items", &hot_line_record},
	{"/$defs/rank", &rank_record},
	{"/$defs/region", &region_record},
	{"/$defs/region_function", &region_function_record},
	{"/$defs/last_call", &last_call_record},
	{"/$defs/open_call", &open_call_record},
	{"/$defs/site", &call_site_record},
	{"/$defs/call", &site_name_record},
	{"/$defs/waiting", &site_waiting_record},
	{"/$defs/caller", &caller_record},
	{"/$defs/spread", &spread_record},
	{"/$defs/stack/items", &inlined_location_record},
	{"/$defs/timeline", &timeline_record},
	{"/$defs/traffic", &traffic_record},
	{"/$defs/flow", &flow_record},
	{"/$defs/frame", &frame_record},
	{"/$defs/hot_spot", &hot_spot_record},
	{"/$defs/sampling", &stacks_record},
	{"/$defs/late_sender", &late_sender_record},
	{"/$defs/trace", &trace_record},
	{"/$defs/trace/properties/logs/items", &event_log_record},
};

static json_t *schema;

static json_t *follow(const char *path)
{
	g_auto(GStrv) keys = g_strsplit(path, "/", -1);
	json_t *node = schema;

	for (size_t i = 1; i < g_strv_length(keys); i++)
		node = json_object_get(node, keys[i]);
	g_assert_nonnull(node);
	return node;
}

static json_t *resolve(json_t *node)
{
	const char *reference = json_string_value(json_object_get(node, "$ref"));

	return reference ? follow(reference) : node;
}

/* Adds the properties of NODE, and of all that it includes, to PROPERTIES. */
/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the schema is nested */
static void gather_properties(json_t *node, json_t *properties)
{
	json_t *included = json_object_get(resolve(node), "allOf");

	for (size_t i = 0; i < json_array_size(included); i++)
		gather_properties(json_array_get(included, i), properties);
	json_object_update(properties, json_object_get(resolve(node), "properties"));
}

/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the schema is nested */
static bool allows(json_t *node, const char *type)
{
	json_t *types = json_object_get(resolve(node), "type");
	json_t *choices = json_object_get(node, "anyOf");
	bool is_allowed = g_strcmp0(json_string_value(types), type) == 0;

	for (size_t i = 0; i < json_array_size(types); i++)
		is_allowed |= strcmp(json_string_value(json_array_get(types, i)), type) == 0;
	for (size_t i = 0; i < json_array_size(choices); i++)
		is_allowed |= allows(json_array_get(choices, i), type);
	return is_allowed;
}

static const char *json_type_of(const struct field *field)
{
	static const char *const names[] = {[FIELD_FLAG] = "boolean",
					    [FIELD_NUMBER] = "integer",
					    [FIELD_COUNT] = "integer",
					    [FIELD_REAL] = "number",
					    [FIELD_TEXT] = "string"};

	return field->type == FIELD_REAL && (field->flags & FIELD_INTEGRAL) ? "integer"
									    : names[field->type];
}

static bool can_be_null(const struct field *field)
{
	return !(field->flags & FIELD_OMIT_NULL) &&
	       (field->is_known || (field->flags & (FIELD_NULLABLE | FIELD_NULL_IF_NAN)));
}

static void complain(const char *key, const char *fault)
{
	g_test_message("%s: %s", key, fault);
	g_test_fail();
}

/* Checks each field of TYPE against its property, and takes that out of PROPERTIES. */
/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the tables are nested */
static void check_fields(const struct record_type *type, json_t *properties)
{
	for (size_t i = 0; i < type->field_count; i++) {
		const struct field *field = &type->fields[i];
		json_t *property;

		if (field->embedded)
			check_fields(field->embedded, properties);
		if (!field->key || (field->flags & FIELD_PART_ONLY))
			continue;
		property = json_object_get(properties, field->key);
		if (!property)
			complain(field->key, "the schema lacks this field");
		else if (field->type != FIELD_CUSTOM && !allows(property, json_type_of(field)))
			complain(field->key, "the schema has another type");
		else if (field->type != FIELD_CUSTOM &&
			 allows(property, "null") != can_be_null(field))
			complain(field->key, "the schema and the table disagree on null");
		json_object_del(properties, field->key);
	}
}

static void test_description(const void *data)
{
	const struct description *description = data;
	json_auto_t *properties = json_object();
	const char *key;
	json_t *property;

	gather_properties(follow(description->path), properties);
	check_fields(description->type, properties);
	json_object_foreach(properties, key, property)
		complain(key, "no table has this property of the schema");
}

int main(int argc, char **argv)
{
	g_autofree char *path = NULL;

	g_test_init(&argc, &argv, NULL);
	path = g_test_build_filename(G_TEST_DIST, "../etc/profile.schema.json", NULL);
	schema = json_load_file(path, JSON_REJECT_DUPLICATES, NULL);
	g_assert_nonnull(schema);
	for (size_t i = 0; i < G_N_ELEMENTS(descriptions); i++) {
		g_autofree char *name =
			g_strconcat("/schema/matches-the-table-at",
				    descriptions[i].path[0] ? descriptions[i].path : "/root", NULL);

		g_test_add_data_func(name, &descriptions[i], test_description);
	}
	return g_test_run();
}
