/* hidden_fault use-after-free|overflow|misuse|none commits that fault where only a sanitizer's log
 * can show it: in a child that has no standard error, under a limit on memory like the reporter's,
 * and whose status is ignored. */
#include <glib.h>
#include <limits.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	LIMIT_BYTES = 1 << 30,
	LARGE_BYTES = 1 << 20,
};

static int commit(const char *fault)
{
	GString *text = g_string_sized_new(LARGE_BYTES);
	volatile int largest = INT_MAX;

	g_string_free(text, TRUE);
	if (strcmp(fault, "use-after-free") == 0)
		return text->len > 0;
	if (strcmp(fault, "overflow") == 0)
		largest = largest + 1;
	if (strcmp(fault, "misuse") == 0)
		g_string_truncate(NULL, 0);
	return 0;
}

int main(int argc, char **argv)
{
	if (fork() == 0) {
		setsid();
		close(STDERR_FILENO);
		setrlimit(RLIMIT_DATA, &(struct rlimit){LIMIT_BYTES, LIMIT_BYTES});
		_exit(commit(argv[1]));
	}
	return wait(NULL) < 0;
}
