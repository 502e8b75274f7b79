/* The one description of each field that a profile stores. A profile is all that was measured of
 * one job, and is stored as JSON. It is merged from "parts", one for each node, which have the same
 * format.
 *
 * For each struct of the model, records.c has a table of its fields. A row gives the field's key in
 * the JSON, the member that holds it, and how two values are merged. The encoder, the decoder and
 * fields_merge() all work from these tables, and a unit test checks the JSON Schema against them.
 * To store a new number, flag or string, add a member to its struct and a row to its table. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum field_type {
	FIELD_FLAG,	/* a bool */
	FIELD_NUMBER,	/* a uint32_t, of at most INT32_MAX unless the row gives another maximum */
	FIELD_COUNT,	/* a 64-bit integer from 0 to INT64_MAX, which is the range of Jansson's */
	FIELD_REAL,	/* a double that is not negative; mostly seconds */
	FIELD_TEXT,	/* a const char * from g_intern_string(), which is never freed */
	FIELD_EMBEDDED, /* a struct whose own fields appear in the same JSON object */
	FIELD_CUSTOM, /* a list or an object that codec/ has code for; the row sets its position */
};

enum field_flag {
	/* An older profile may lack the field, and the member then keeps its default, mostly 0.
	 * Every new field needs FIELD_OPTIONAL, FIELD_NULLABLE or FIELD_NULL_IF_NAN, so that older
	 * profiles can still be read. */
	FIELD_OPTIONAL = 1 << 0,
	/* The value 0, or NULL, means "unknown", and is null in the JSON. */
	FIELD_NULLABLE = 1 << 1,
	/* The value NAN means "unknown", and is null in the JSON. */
	FIELD_NULL_IF_NAN = 1 << 2,
	/* The key is left out where the value would be null. */
	FIELD_OMIT_NULL = 1 << 3,
	/* The member is a double, but the JSON has an integer. */
	FIELD_INTEGRAL = 1 << 4,
	/* The field follows from others. A part does not have it, and the decoder ignores it. */
	FIELD_DERIVED = 1 << 5,
	/* Only parts have the field, as an input to their merging. So the schema of the profile
	 * does not list it. */
	FIELD_PART_ONLY = 1 << 6,
};

/* How fields_merge() combines two values. */
enum field_merge {
	MERGE_NONE,	   /* the value is the same in both, or other code merges it */
	MERGE_SUM,	   /* integers stop at their maximum */
	MERGE_MIN,	   /* a value for which is_known() is false does not count */
	MERGE_MAX,	   /* for a flag, "either"; for a text, the last in the alphabet */
	MERGE_LOWEST_RANK, /* the value comes from the struct that covers the lowest rank */
};

struct field {
	const char *key; /* NULL for a member that is merged, but not stored under its own key */
	enum field_type type;
	size_t offset; /* of the member in its struct */
	enum field_merge merge;
	unsigned flags; /* of enum field_flag */
	double max;	/* the largest valid FIELD_NUMBER or FIELD_REAL; 0 for the default */
	/* If this function is set and returns false for the struct, the field has no value and is
	 * null. The function may look only at the fields that come earlier in the table, since the
	 * decoder has not yet read the later ones. */
	bool (*is_known)(const void *record);
	const struct record_type *embedded; /* for FIELD_EMBEDDED */
};

/* The table of one struct. The fields are in the order in which the JSON has them. */
struct record_type {
	size_t size_bytes;
	const struct field *fields;
	size_t field_count;
	/* If this is NULL, the struct is a JSON object. Otherwise it is an array of the values
	 * without keys, to save room, and error messages about a bad value use this name. */
	const char *row_name;
};

/* Merges the struct MORE into the struct SUM, both of TYPE, by the rule of each field. The fields
 * with MERGE_LOWEST_RANK are taken from MORE if MORE_HAS_LOWEST_RANK is true, and otherwise stay as
 * they are. */
void fields_merge(const struct record_type *type, void *sum, const void *more,
		  bool more_has_lowest_rank);

/* Returns the largest valid value of FIELD, which is a FIELD_NUMBER or a FIELD_COUNT. */
static inline uint64_t field_max_integer(const struct field *field)
{
	if (field->type != FIELD_NUMBER)
		return INT64_MAX;
	return field->max > 0 ? (uint64_t)field->max : INT32_MAX;
}

/* The tables, each named after its struct or the JSON value that it describes. */
extern const struct record_type location_record, inlined_location_record, call_stats_record,
	spread_record, per_rank_record, instance_record, site_name_record, site_waiting_record,
	caller_record, call_log_record, call_site_record, function_record, last_call_record,
	open_call_record, peer_record, rank_record, flow_record, link_record, traffic_record,
	timeline_record, frame_record, hot_spot_record, hot_line_record, branch_record, leaf_record,
	stacks_record, late_sender_record, event_log_record, trace_record, usage_record, tcp_record,
	run_record, job_id_record, allocation_record, ending_record, node_allocation_record,
	range_record, region_function_record, region_record, noticed_stall_record, profile_record;
