/* Makes the monotonic clock run a hundred times slower, as callgrind does with the program that
 * this is linked into. The interposer decides by that clock which calls are long and which follow
 * each other closely, and so decides as it does without callgrind, however slow the machine is. */
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

enum {
	SLOWDOWN = 100,
	NS_PER_S = 1000000000
};

/* The interposer goes straight to the C library, so Valgrind must replace the function there. */
int I_REPLACE_SONAME_FNNAME_ZU(libcZdsoZa, clock_gettime)(clockid_t clock, struct timespec *now)
{
	int result = (int)syscall(SYS_clock_gettime, clock, now);

	if (result == 0 && clock == CLOCK_MONOTONIC) {
		int64_t ns = (now->tv_sec * NS_PER_S + now->tv_nsec) / SLOWDOWN;

		*now = (struct timespec){ns / NS_PER_S, ns % NS_PER_S};
	}
	return result;
}
