/* All that the generated wrappers use. */
#pragma once

#include "interposer/call.h"
#include "interposer/lifecycle.h"
#include "interposer/lookup.h"
#include "interposer/payload.h"

#define CALLER __builtin_return_address(0)
