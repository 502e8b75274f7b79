#pragma once

/* The words after our plugin's name in the plugstack file at PATH or one that it includes, or NULL
 * if it has no such line. The caller frees them with g_strfreev(). */
char **plugstack_words(const char *path);
