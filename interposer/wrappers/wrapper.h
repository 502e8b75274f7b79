/* The one header that the generated wrappers.c includes. It brings in all that the templates in
 * templates/, and the pieces of C in hooks.py and trace_hooks.py, refer to. */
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

/* Marks the body of a wrapper, which several exported symbols jump to. It is never inlined, so that
 * they share one copy. */
#define BODY __attribute__((noinline))
