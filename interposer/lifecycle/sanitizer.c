/* GCC's AddressSanitizer refuses to start when a library is preloaded ahead of it, for fear that
 * the library replaces malloc. This one replaces nothing that the sanitizer watches. */
#include "interposer/util/base.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer chose the name */
EXPORT const char *__asan_default_options(void)
{
	return "verify_asan_link_order=0";
}
