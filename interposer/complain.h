#pragma once

/* Says TEXT on standard error, the first time that this process has anything to say. */
void complain(const char *text);
