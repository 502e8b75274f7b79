#include "reporter/codec/profile_json.h"

#include <errno.h>

#include "reporter/codec/derived_json.h"
#include "reporter/codec/json_values.h"
#include "reporter/codec/rank_json.h"
#include "reporter/codec/run_json.h"
#include "reporter/util/error.h"
#include "reporter/util/ranges.h"

enum {
	INDENT = 2
};

/* Writes JSON piece by piece, laid out as Jansson would. As one tree of Jansson's values, the ranks
 * of a large run would take gigabytes. */
struct writer {
	GString *text;
	bool is_indented;
	int depth;     /* how many objects and arrays are open */
	bool is_empty; /* the innermost of them has nothing in it yet */
};

static void start_line(struct writer *writer)
{
	if (writer->is_indented)
		g_string_append_printf(writer->text, "\n%*s", INDENT * writer->depth, "");
}

static void open_bracket(struct writer *writer, char bracket)
{
	g_string_append_c(writer->text, bracket);
	writer->depth++;
	writer->is_empty = true;
}

static void close_bracket(struct writer *writer, char bracket)
{
	writer->depth--;
	writer->is_empty = false;
	start_line(writer);
	g_string_append_c(writer->text, bracket);
}

/* Starts the member KEY of an object, or an element of an array if KEY is NULL. */
static void start_item(struct writer *writer, const char *key)
{
	g_string_append(writer->text, writer->is_empty ? "" : ",");
	writer->is_empty = false;
	start_line(writer);
	if (key)
		g_string_append_printf(writer->text, "\"%s\":%s", key,
				       writer->is_indented ? " " : "");
}

static int append_piece(const char *piece, size_t size, void *data)
{
	struct writer *writer = data;

	if (size == 1 && piece[0] == '\n')
		start_line(writer);
	else
		g_string_append_len(writer->text, piece, (gssize)size);
	return 0;
}

static void write_item(struct writer *writer, const char *key, const json_t *value)
{
	start_item(writer, key);
	json_dump_callback(value, append_piece, writer,
			   JSON_STYLE | JSON_ENCODE_ANY |
				   (writer->is_indented ? JSON_INDENT(INDENT) : JSON_COMPACT));
}

/* Writes OBJECT, and frees it. Its member ARRAY_KEY comes last, as an array that is left open. */
static void open_object_and_array(struct writer *writer, json_t *object, const char *array_key)
{
	const char *key;
	json_t *value;

	open_bracket(writer, '{');
	json_object_del(object, array_key);
	json_object_foreach(object, key, value)
		write_item(writer, key, value);
	json_decref(object);
	start_item(writer, array_key);
	open_bracket(writer, '[');
}

static void close_array_and_object(struct writer *writer)
{
	close_bracket(writer, ']');
	close_bracket(writer, '}');
}

char *profile_encode(const struct profile *profile, enum profile_form form)
{
	struct writer writer = {g_string_new(NULL), .is_indented = form == PROFILE_INDENTED};
	bool with_derived = form != PROFILE_AS_PART;
	json_t *object = record_encode(&profile_record, profile, with_derived);

	record_set(object, "format", json_integer(PROFILE_FORMAT));
	if (profile->cluster)
		record_set(object, "job", record_encode(&job_id_record, profile, false));
	record_set(object, "state", json_string(profile_state_name(profile_state(profile))));
	if (profile->allocation.cpus)
		record_set(object, "allocation",
			   record_encode(&allocation_record, &profile->allocation, false));
	if (profile->ending.state)
		record_set(object, "ending",
			   record_encode(&ending_record, &profile->ending, false));
	record_set(object, "nodes", records_encode(&node_allocation_record, profile->nodes));
	record_set(object, "profiled_steps",
		   records_encode(&range_record, profile->profiled_steps));
	if (with_derived)
		derived_set_for_profile(object, profile);
	open_object_and_array(&writer, object, "runs");
	pointers_for_each(const struct run, run, profile->runs) {
		start_item(&writer, NULL);
		open_object_and_array(&writer, run_encode(run, with_derived), "ranks");
		for (unsigned r = 0; r < run->ranks->len; r++) {
			json_auto_t *rank = rank_encode(run_rank(run, r));

			write_item(&writer, NULL, rank);
		}
		close_array_and_object(&writer);
	}
	close_array_and_object(&writer);
	return g_string_free(writer.text, false);
}

static void allocation_decode(struct decoder *decoder, const json_t *root, struct profile *profile)
{
	const json_t *value;

	if ((value = get_present(root, "allocation")))
		record_decode(decoder, &allocation_record, value, &profile->allocation);
	if ((value = get_present(root, "ending")))
		record_decode(decoder, &ending_record, value, &profile->ending);
	g_array_unref(profile->nodes);
	g_array_unref(profile->profiled_steps);
	profile->nodes =
		records_decode(decoder, &node_allocation_record, json_object_get(root, "nodes"));
	profile->profiled_steps =
		records_decode(decoder, &range_record, json_object_get(root, "profiled_steps"));
	ranges_tidy(profile->profiled_steps);
}

/* Decodes the runs into PROFILE as they come, and returns the other fields as a new object. The
 * field "runs" is in it too, as an empty array. */
static json_t *read_runs(struct decoder *decoder, struct json_reader *reader,
			 struct profile *profile)
{
	json_t *fields;

	if (!json_reader_enter(reader, '{'))
		return json_reader_value(reader);
	fields = json_object();
	for (json_t *key; (key = json_reader_next_key(reader)); json_decref(key)) {
		bool are_runs = strcmp(json_string_value(key), "runs") == 0 &&
				json_reader_enter(reader, '[');

		json_object_set_new(fields, json_string_value(key),
				    are_runs ? json_array() : json_reader_value(reader));
		while (are_runs && json_reader_next_element(reader)) {
			if (decoder->bad_field)
				json_decref(json_reader_value(reader));
			else
				g_ptr_array_add(profile->runs, run_decode(decoder, reader));
		}
	}
	return fields;
}

static bool is_json(struct json_reader *reader, GError **error)
{
	if (json_reader_finish(reader))
		return true;
	if (reader->lacks_memory)
		return fail(error, "it cannot be read: %s", g_strerror(ENOMEM));
	return damaged(error, "it is not JSON (line %u: %s)", reader->newlines + 1, reader->fault);
}

struct profile *profile_decode_stream(json_load_callback_t read, void *data, GError **error)
{
	g_autoptr(profile_t) profile = profile_new();
	struct json_reader reader = {read, .data = data};
	struct decoder of_runs = {0};
	struct decoder decoder = {0};
	json_auto_t *root = read_runs(&of_runs, &reader, profile);
	unsigned format = (unsigned)decode_integer(&decoder, json_object_get(root, "format"),
						   "format", INT32_MAX);

	if (!is_json(&reader, error))
		return NULL;
	if (format > PROFILE_FORMAT) {
		fail(error, "it has format %u; a newer mpi-profile can read it", format);
		return NULL;
	}
	get_array(&decoder, root, "runs");
	require(&decoder, format > 0, "format");
	record_decode(&decoder, &profile_record, root, profile);
	profile->is_live = g_strcmp0(json_string_value(json_object_get(root, "state")),
				     profile_state_name(PROFILE_RUNNING)) == 0;
	if (get_present(root, "job"))
		record_decode(&decoder, &job_id_record, json_object_get(root, "job"), profile);
	allocation_decode(&decoder, root, profile);
	require(&decoder, !of_runs.bad_field, of_runs.bad_field);
	if (decoder.bad_field) {
		damaged(error, "its field '%s' is missing or damaged", decoder.bad_field);
		return NULL;
	}
	return g_steal_pointer(&profile);
}

/* DATA points to the rest of a string. */
static size_t read_string(void *buffer, size_t size, void *data)
{
	const char **rest = data;
	size_t length = strnlen(*rest, size);

	memcpy(buffer, *rest, length);
	*rest += length;
	return length;
}

struct profile *profile_decode(const char *text, GError **error)
{
	return profile_decode_stream(read_string, &text, error);
}
