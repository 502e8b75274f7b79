/* Converts a whole profile to and from JSON, which is both how profiles are stored and what
 * `show --json` prints. model/records.c lists the fields, and docs/user/formats.md defines them. */
#pragma once

#include <jansson.h>

#include "reporter/model/profile.h"

/* The value of the field "format". Adding a field does not change it. */
enum {
	PROFILE_FORMAT = 1
};

enum profile_form {
	/* Only what was measured, on one line. This is for one node's part, so that a node never
	 * spends time on findings that would be wrong without the other nodes. */
	PROFILE_AS_PART,
	/* Also the derived fields, such as the findings, on one line. */
	PROFILE_COMPACT,
	/* Also the derived fields, indented for people. */
	PROFILE_INDENTED,
};

/* Returns PROFILE as JSON text without a final newline. The caller frees it. PROFILE must be sorted
 * unless FORM is PROFILE_AS_PART. */
char *profile_encode(const struct profile *profile, enum profile_form form);

/* Returns the profile that ROOT holds, in any of the forms. Derived and unknown fields are ignored.
 * ROOT may come from anyone: if a field is bad, this returns NULL with REPORTER_ERROR_DAMAGED, and
 * the message names the first such field. A newer format gives REPORTER_ERROR_FAILED. */
struct profile *profile_decode(const json_t *root, GError **error);
