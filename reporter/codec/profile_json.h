/* Converts a whole profile, which is all that was measured of one job, to and from JSON, which is
 * both how profiles are stored and what `show --json` prints. model/records.c lists the fields, and
 * docs/user/formats.md defines them. */
#pragma once

#include <jansson.h>

#include "reporter/model/profile.h"

/* The value of the field "format". Adding a field does not change it. */
enum {
	PROFILE_FORMAT = 1
};

enum profile_form {
	/* Only what was measured, on one line. This is for a part, the profile of a single node. A
	 * node thus never spends time on findings (the reasons why the job lost time), which would
	 * be wrong without the other nodes. */
	PROFILE_AS_PART,
	/* What was measured and what is derived from it, such as the findings, on one line. */
	PROFILE_COMPACT,
	/* The content of PROFILE_COMPACT, indented for people. */
	PROFILE_INDENTED,
};

/* Returns PROFILE as JSON text without a final newline. The caller frees the text with g_free().
 * PROFILE must have been through profile_sort() unless FORM is PROFILE_AS_PART. */
char *profile_encode(const struct profile *profile, enum profile_form form);

/* Returns the profile that the JSON TEXT holds, in any of the forms. The caller frees it with
 * profile_free(). Derived and unknown fields are ignored. TEXT may come from anyone: if it is no
 * JSON, or a field is bad, this returns NULL with REPORTER_ERROR_DAMAGED, and the message names the
 * first fault. A format above PROFILE_FORMAT gives NULL with REPORTER_ERROR_FAILED. */
struct profile *profile_decode(const char *text, GError **error);

/* Does what profile_decode() does, with a text that READ provides as for json_load_callback(). */
struct profile *profile_decode_stream(json_load_callback_t read, void *data, GError **error);
