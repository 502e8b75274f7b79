/* All that the generated wrappers use. */
#pragma once

#include "interposer/lifecycle/lifecycle.h"
#include "interposer/messages/instances.h"
#include "interposer/messages/payload.h"
#include "interposer/messages/peers.h"
#include "interposer/messages/requests.h"
#include "interposer/recording/call.h"
#include "interposer/recording/sampled_timing.h"
#include "interposer/trace/messages.h"
#include "interposer/util/options.h"

/* What several exported symbols jump to. */
#define BODY __attribute__((noinline))
