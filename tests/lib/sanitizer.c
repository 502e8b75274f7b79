/* Linked into the sanitized reporter, which the tests run in the place of the real one. It sets
 * AddressSanitizer and UBSan up from inside the program, because the plugin starts the reporter
 * with an empty environment, and much of the reporter's work is done by detached or forked
 * processes whose standard error and exit status nobody sees. sanitizer.sh has the flags that go
 * with this file. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static char ubsan_options[PATH_MAX + 128] = "print_stacktrace=1";

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers and the linker want these names */

void __sanitizer_set_report_path(const char *prefix);
int __real_setrlimit(int resource, const struct rlimit *limit);

/* Leaks are not looked for: LeakSanitizer needs ptrace(), which fails after a change of user and
 * under strace. A failed assertion of GLib's ends in SIGABRT or SIGTRAP, which get a report too.
 * The last option keeps the allocator from reading the clock, in which it deadlocks with
 * libfaketime. */
const char *__asan_default_options(void)
{
	return "detect_leaks=0:handle_abort=1:handle_sigtrap=1:"
	       "allocator_release_to_os_interval_ms=-1";
}

/* UBSan starts only at its first finding, and then sets the path for reports anew from these. */
const char *__ubsan_default_options(void)
{
	return ubsan_options;
}

/* Ignores the limit that the reporter sets on the memory of its children. The terabytes of address
 * space that AddressSanitizer reserves count against it, so no allocation would succeed. */
int __wrap_setrlimit(int resource, const struct rlimit *limit)
{
	return resource == RLIMIT_DATA ? 0 : __real_setrlimit(resource, limit);
}

/* NOLINTEND(bugprone-reserved-identifier) */

/* Takes the place of the C library's getenv(), to give GLib two settings that it reads before any
 * code of ours has run. Without the first, GLib before 2.76 keeps small objects in pools of its
 * own, inside which AddressSanitizer sees nothing. The second makes a misuse of GLib fatal. */
char *getenv(const char *name)
{
	if (strcmp(name, "G_SLICE") == 0)
		return "always-malloc";
	if (strcmp(name, "G_DEBUG") == 0)
		return "fatal-criticals";
	return secure_getenv(name);
}

/* Sends the reports to the nearest directory "sanitizer-reports" that lies beside the program or
 * above it. Each test script has one, and fails if a file turns up there. Where there is none, as
 * for the unit tests, reports go to standard error. */
__attribute__((constructor)) static void choose_report_path(void)
{
	char program[PATH_MAX] = "";
	char path[PATH_MAX + 32];

	if (readlink("/proc/self/exe", program, sizeof(program) - 1) < 0)
		return;
	for (char *slash; (slash = strrchr(program, '/'));) {
		*slash = '\0';
		snprintf(path, sizeof(path), "%s/sanitizer-reports", program);
		if (access(path, W_OK) == 0) {
			snprintf(path, sizeof(path), "%s/sanitizer-reports/process", program);
			__sanitizer_set_report_path(path);
			snprintf(ubsan_options, sizeof(ubsan_options),
				 "print_stacktrace=1:log_path=%s", path);
			return;
		}
	}
}
