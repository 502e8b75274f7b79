/* From JSON back to the model. Figures that follow from others are ignored, as are unknown fields.
 */
#pragma once

#include <jansson.h>

#include "reporter/model/profile.h"

/* Returns NULL with ERROR naming the first bad field. */
struct profile *profile_decode(json_t *root, GError **error);
