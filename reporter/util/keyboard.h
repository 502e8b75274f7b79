/* Lets the user end a display that refreshes itself, with the key q. */
#pragma once

#include <stdbool.h>

/* Sleeps for SECONDS, and returns false. If our standard input is a terminal of which we are in the
 * foreground, it returns true as soon as q is pressed. The terminal's settings are changed only
 * meanwhile, and are put back even before a signal ends or stops us. */
bool keyboard_await_quit(double seconds);
