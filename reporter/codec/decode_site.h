/* From JSON back to places and call sites. */
#pragma once

#include "reporter/codec/decoder.h"
#include "reporter/model/call_site.h"

struct location decode_location(struct decoder *decoder, const json_t *object);
/* These two take a value that is absent. */
GArray *decode_stack(struct decoder *decoder, const json_t *list);
struct spread decode_spread(struct decoder *decoder, const json_t *object);
struct call_site *decode_site(struct decoder *decoder, const json_t *object);
