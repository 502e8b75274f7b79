/* The one header that wrappers.c includes. That file is generated, and has our wrapper of each MPI
 * function. Its code comes from the templates in templates/, and from the pieces of C in hooks.py
 * and trace_hooks.py. Whatever such code uses must be declared through this header. */
#pragma once

#include "interposer/lifecycle/lifecycle.h"
#include "interposer/messages/instances.h"
#include "interposer/messages/payload.h"
#include "interposer/messages/peers.h"
#include "interposer/messages/requests.h"
#include "interposer/recording/call_cache.h"
#include "interposer/recording/excerpts.h"
#include "interposer/recording/sampled_timing.h"
#include "interposer/trace/messages.h"
#include "interposer/util/options.h"

/* Marks the body of a wrapper: the function that does the work, and that several exported MPI
 * symbols jump to. A body is never inlined, so that the symbols share one copy. */
#define BODY __attribute__((noinline))
